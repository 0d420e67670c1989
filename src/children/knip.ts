// knip runs the repository's own knip settings, which may be code.
import { askKnip } from '../scanners/knip/ask-knip.ts';
import { serve } from '../workspace/child.ts';

serve(askKnip);
