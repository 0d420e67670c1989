/** Layers or domains, and the imports between them. */
export interface GroupGraph {
  nodes: { name: string; files: number }[];
  /** `imports` counts imported names, followed to the files that declare them. */
  edges: { from: string; to: string; imports: number; violations: number }[];
}
