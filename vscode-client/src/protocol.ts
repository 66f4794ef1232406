/**
 * The server's `skeleta/*` extensions to LSP, as declared in `skeleta.lsp.messages`. Fields that the
 * extension does not use are omitted. The manual's protocol reference describes all of them.
 */

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface TextEdit {
  range: Range;
  newText: string;
}

/** Edits that are valid only for one version of a document. */
export interface DocumentEdits {
  version: number;
  edits: TextEdit[];
}

export type Theme = "light" | "dark" | "high-contrast" | "high-contrast-light";

/** The parameters of `skeleta/status`. */
export interface AnalysisStatus {
  uri: string;
  version: number;
  busy: boolean;
  state:
    | "working"
    | "minimal"
    | "reducible"
    | "reduced"
    | "ambiguous"
    | "out-of-budget"
    | "errors"
    | "edited";
  text: string;
  detail: string;
}

/** The key of one grammar in a file. Null for the only one. */
export type Region = string | null;

export interface ParseInput {
  region?: Region;
  sentence: string;
  /** The nonterminal to parse from. Null or omitted for the grammar's start symbol. */
  start?: string | null;
}

export interface ExampleResult extends ParseInput {
  range: Range;
  /** Null while the example is undecided. */
  passed: boolean | null;
  message: string;
}

/** The parameters of `skeleta/examples` and the result of `skeleta/runExamples`. */
export interface ExampleResults {
  uri: string;
  version: number;
  examples: ExampleResult[];
}

export interface RenderedParse {
  /** The rank of the parse tree by probability, from 0. */
  index: number;
  svg: string;
  /** The tree as a `forest` environment. */
  latex: string;
  probability: string | null;
  /** The tree's percentage of the sentence's total probability. */
  share: string | null;
  hasNext: boolean;
}

export interface ParseFailure {
  /** The number of tokens that the parser consumed before it failed. */
  position: number;
  message: string;
  notes: string[];
  related: { range: Range; message: string }[];
  closest: { sentence: string; svg: string } | null;
}

/** A syntax error, a reachable undefined nonterminal, or the absence of rules. */
export interface UndecidedCause {
  /** A clause that starts in lowercase. */
  message: string;
  range: Range | null;
}

export interface Preview {
  version: number;
  words: string[];
  /** The number of parse trees in decimal, "infinite" or "undecided". */
  count: string;
  probability: string | null;
  parses: RenderedParse[];
  /** The rules of the rendered trees, keyed by the `data-rule` attributes in the SVG. */
  rules: Record<string, { range: Range; text: string }>;
  /** Where the two requested trees differ or, for one tree, the main ambiguous constituents. */
  choices: string[];
  failure: ParseFailure | null;
  /** If set, the grammar is incomplete, and `count` is "undecided" or a lower bound. */
  undecided: UndecidedCause | null;
}

export type TraceStrategy = "top-down" | "best-first";

export interface TraceStep {
  kind: string;
  text: string;
  /** The number of tokens consumed. */
  position: number;
  /** The symbols that remain to be matched. */
  stack: string[];
  /** The location of the step's rule. */
  range: Range | null;
}

export interface Trace {
  steps: TraceStep[];
  truncated: boolean;
}

/** A tree that only one of two compared grammars has. */
export interface DifferenceFigure {
  /** Whether the other grammar lacks the tree's sentence, or only its skeleton. */
  kind: "sentence" | "skeleton";
  /** 0 for the revision, and 1 for the document. */
  onlyIn: number;
  sentence: string;
  svg: string;
  /** Each range is the start of the rule's line, in the text that has the tree. */
  rules: Preview["rules"];
  /** The keys of the `rules` that have no counterpart in the other grammar. */
  responsible: string[];
}

export interface Comparison {
  version: number;
  /** One line for each verdict and each note. */
  summaries: string[];
  differences: DifferenceFigure[];
  revisionText: string;
}

export interface GrammarSize {
  nonterminals: number;
  rules: number;
}

export interface MinimizationStep {
  id: number;
  kind: "duplicate" | "subsumed" | "interchangeable" | "restructure";
  reason: string;
  range: Range | null;
  /** The ids of the steps that this one requires directly. */
  dependsOn: number[];
  saving: GrammarSize;
  /** Lines that start with `-` for a removed rule, `+` for an added one and `~` for a rename. */
  hunk: string[];
  /** The names that the user may replace. */
  names: string[];
  /** Side effects, such as added ambiguity. */
  warnings: string[];
}

/** The default is every step, with the suggested names. */
export interface StepSelection {
  only?: number[];
  names?: { id: number; names: string[] }[];
}

export interface Suggestion extends DocumentEdits {
  /** The document's text with `edits` applied. */
  text: string;
  before: GrammarSize;
  after: GrammarSize;
  /** A lower bound on the number of nonterminals of any structurally equivalent grammar. */
  lowerBound: number;
  minimal: boolean;
  summary: string;
  /** Side effects of `edits`, such as a rounded weight or an updated example count. */
  notes: string[];
  steps: MinimizationStep[];
}

export type LearningAction =
  | { type: "answer" | "correct"; ticked: number[] }
  | { type: "add"; bracketing: string }
  | { type: "rename"; oldName: string; newName: string }
  | { type: "undo" };

export interface LearningChoice {
  words: string;
  bracketing: string;
  isTicked: boolean;
  note: string;
}

export interface LearningScreen {
  kind: "gap" | "sentences" | "review" | "conflict";
  title: string;
  details: string[];
  choices: LearningChoice[];
}

export interface LearningState {
  /** The content of the answers file, which the next request must send back. */
  answers: string;
  grammar: string;
  nonterminals: string[];
  /** The next question, or `null` if the session is complete. */
  screen: LearningScreen | null;
  history: LearningChoice[];
  stepCount: number;
}

/** The parameters, apart from `uri`, and the result of each request. */
export interface Requests {
  "skeleta/addExample": {
    /** Without `shouldParse`, the example expects the current number of parse trees. */
    params: ParseInput & { shouldParse?: boolean };
    result: DocumentEdits & { outcome: "added" | "updated" | "unchanged" };
  };
  "skeleta/compare": {
    /** `encoding` is VS Code's id of the encoding that the document was decoded with. */
    params: { revision: string; encoding?: string };
    result: Comparison;
  };
  "skeleta/coverage": {
    /** `lines` selects the examples by their line index. The default is all. */
    params: { lines?: number[] };
    result: {
      version: number;
      rules: { range: Range; sentenceCount: number }[];
      /** The number of examples that the time budget left out. */
      undecided: number;
    };
  };
  "skeleta/generate": {
    params: { count: number; seed?: number };
    result: { version: number; sentences: string[] };
  };
  "skeleta/learn": {
    params: { examples: string; answers: string; action?: LearningAction };
    result: LearningState;
  };
  "skeleta/preview": {
    params: ParseInput & { index: number; against?: number | null; theme?: Theme };
    result: Preview;
  };
  "skeleta/regions": {
    params: { position: Position };
    result: { regions: string[]; atCursor: string | null };
  };
  "skeleta/runExamples": { params: object; result: ExampleResults };
  "skeleta/sentenceAt": { params: { position: Position }; result: ParseInput | null };
  "skeleta/suggestion": { params: StepSelection; result: Suggestion };
  "skeleta/trace": { params: ParseInput & { strategy: TraceStrategy }; result: Trace };
}
