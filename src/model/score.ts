export interface Score {
  value: number;
  grade: 'A' | 'B' | 'C' | 'D' | 'F';
  debt: number;
}
