// What src/report/pages.cpp writes. Every `svg` is safe markup; all other strings are text.

interface Figure {
  svg: string;
  table: string;
}

interface Finding {
  kind: string;
  epoch: number;
  size: number;
  q: number | null;
  pos: string;
  text: string;
}

interface Row {
  word: string;
  verdict: string;
  pos: string;
  uses: number | null;
  score: number | null;
  moved: boolean;
  curve: string;
  findings: Finding[];
}

interface Sense {
  key: string;
  pos: string;
  name: string;
  gloss: string;
  usage: string;
  uses: number;
  colour: string;
  drawn: boolean;
}

/** Senses count from 1. The roles are t for typical, r for random and d for doubtful. Figures are in thousandths. */
type Use = [
  sense: number,
  epoch: number,
  roles: string,
  year: number,
  source: string,
  similarity: number,
  confidence: number,
  before: string,
  match: string,
  after: string,
];

interface WordData {
  word: string;
  summary: string[];
  statements: string[];
  epochs: string[];
  senses: Sense[];
  firstSense: number;
  genre: string;
  history: Record<string, string | undefined>;
  map: Figure | null;
  path: Figure | null;
  drift: string;
  uses: Use[];
}

declare const contents: { title: string; words: string[] } | undefined;
declare const overviewData: {
  summary: string;
  epochs: string[];
  corpus: Figure | null;
  changes: Figure | null;
  rows: Row[];
};
declare const wordData: WordData;
declare const methodsData: Record<"facts" | "settings" | "hashes", Record<string, string>>;
