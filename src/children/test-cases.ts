// The parser can crash its process, and these files may come from a stranger's pull request.
import { findTestCases } from '../scanners/test-cases.ts';
import { serve } from '../workspace/child.ts';

serve((texts: Map<string, string>) => [...texts].flatMap(([file, text]) => findTestCases(file, text)));
