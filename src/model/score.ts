/** The formula, as docs/score.md gives it. Raise this with any change here, to the weights or to how size is measured. */
export const FORMULA_VERSION = 1;

export const GRADES = ['A', 'B', 'C', 'D', 'F'] as const;

export type Grade = (typeof GRADES)[number];

export interface Score {
  value: number;
  grade: Grade;
  debt: number;
}

/** The score of one category, domain, layer, workspace or owner. */
export interface NamedScore extends Score {
  name: string;
}

export interface ProjectScore extends Score {
  formula: number;
  /** The part of `debt` that suppressions and the baseline silence. */
  acceptedDebt: number;
  /** Distinct statement shapes in live source code that has no finding. */
  shapes: number;
  /** Files that are left out only because their text says or shows that they are generated. */
  markedGenerated: number;
  /** Each list has the most debt first. */
  categories: NamedScore[];
  domains: NamedScore[];
  layers: NamedScore[];
  workspaces: NamedScore[];
  owners: NamedScore[];
}

/** The lowest score of each grade. */
const GRADE_FLOORS: Record<Grade, number> = { A: 90, B: 80, C: 70, D: 60, F: 0 };

/** Anything smaller is scored as if it were this size, so that a few new shapes cannot move a small score. */
const LEAST_SHAPES = 250;

/** New shapes get rarer as a repository grows: their count goes with about the 5/8 power of its lines. */
const GROWTH = 8 / 5;

const DEBT_COST = 20;

function exactScore(debt: number, shapes: number): number {
  const size = Math.max(shapes, LEAST_SHAPES) ** GROWTH;
  return 100 * (size / (size + DEBT_COST * debt));
}

/** Rounds down, so that only no debt gives 100. */
export function scoreOf(debt: number, shapes: number): Score {
  const value = Math.floor(exactScore(debt, shapes) * 10) / 10;
  return { value, grade: GRADES.find((grade) => value >= GRADE_FLOORS[grade])!, debt };
}

type Basis = Pick<ProjectScore, 'debt' | 'shapes'>;

/** The points that paying off some debt gains at the least: the mended code also starts to count as size. */
export function gainFrom(paid: number, { debt, shapes }: Basis): number {
  return exactScore(debt - paid, shapes) - exactScore(debt, shapes);
}

/** The share of the lost points that some of the debt answers for. Over all findings these add up to the whole loss. */
export function pointsLostTo(part: number, { debt, value }: Score): number {
  return debt === 0 ? 0 : ((100 - value) * part) / debt;
}
