import { compareTexts } from '../scanners/duplicates/compare.ts';
import { serve } from '../workspace/child.ts';

serve(compareTexts);
