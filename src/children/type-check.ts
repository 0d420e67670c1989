import { typeErrorsIn } from '../refactors/verify/type-errors.ts';
import { serve } from '../workspace/child.ts';

serve(typeErrorsIn);
