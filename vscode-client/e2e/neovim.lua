-- Opens the grammar in arg[1] and the configuration file in arg[2], and prints the server's
-- responses as JSON.

local TIMEOUT_MS = 90000

local function wait_until(condition)
  assert(vim.wait(TIMEOUT_MS, condition, 50), "timed out")
end

local function open_file(path)
  vim.cmd.edit(path)
  local buffer = vim.api.nvim_get_current_buf()
  wait_until(function() return #vim.lsp.get_clients({ bufnr = buffer }) > 0 end)
  return buffer
end

vim.o.hidden = true
local config_buffer = open_file(arg[2])
local grammar_buffer = open_file(arg[1])
local client = vim.lsp.get_clients({ bufnr = grammar_buffer })[1]
local text_document = vim.lsp.util.make_text_document_params(grammar_buffer)

local function send_request(method, params)
  local response = assert(client:request_sync(method, params, TIMEOUT_MS, grammar_buffer))
  assert(not response.err, vim.inspect(response.err))
  return response.result
end

local function find_undefined_symbol()
  return vim.iter(vim.diagnostic.get(grammar_buffer)):find(function(diagnostic)
    return diagnostic.code == "undefined-symbol"
  end)
end

wait_until(find_undefined_symbol)
local diagnostic = find_undefined_symbol().user_data.lsp
local action = send_request("textDocument/codeAction", {
  textDocument = text_document,
  range = diagnostic.range,
  context = { diagnostics = { diagnostic } },
})[1]
local edit = action.edit or send_request("codeAction/resolve", action).edit
vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)
wait_until(function() return not find_undefined_symbol() end)

local hover = send_request("textDocument/hover", {
  textDocument = text_document,
  position = { line = 0, character = 5 },
})
io.stdout:write(vim.json.encode({
  diagnosticMessage = diagnostic.message,
  fixedText = table.concat(vim.api.nvim_buf_get_lines(grammar_buffer, 0, -1, true), "\n"),
  hoverText = hover.contents.value,
  configFileDiagnosticCount = #vim.diagnostic.get(config_buffer),
}))
client:stop()
wait_until(function() return client:is_stopped() end)
