"""The language server. This module has no imports, because every worker process loads it.

main, protocol, messages     the transport, and the types of the `skeleta/*` methods
deferred_types               a fast import of lsprotocol
server, client_capabilities  the server's state, and what the client supports
open_file, analysis_state    the text of an open file, and the results for its current version
from_proto, to_proto         conversion between LSP types and the values of `skeleta.ide`
handlers                     one module for each feature
workers                      the process pools, and the scheduling of analyses
"""
