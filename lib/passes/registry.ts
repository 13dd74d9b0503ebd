/** Every built-in pass. A new pass is one file and one line here. */
export { inlineFunctions } from "./inline_functions.ts";
export { lowerContinueConstructs } from "./lower_continue_constructs.ts";
export { lowerGlobalVarsToLocal } from "./lower_global_vars_to_local.ts";
export { lowerMultilevelJumps } from "./lower_multilevel_jumps.ts";
export { lowerVarsToSsa } from "./lower_vars_to_ssa.ts";
export { optAlgebraic } from "./opt_algebraic.ts";
export { optCleanup } from "./opt_cleanup.ts";
export { optComposites } from "./opt_composites.ts";
export { optConstantFolding } from "./opt_constant_folding.ts";
export { optCopyProp } from "./opt_copy_prop.ts";
export { optCse } from "./opt_cse.ts";
export { optDce } from "./opt_dce.ts";
export { optDeadCf } from "./opt_dead_cf.ts";
export { optRemovePhis } from "./opt_remove_phis.ts";
export { removeDeadVariables } from "./remove_dead_variables.ts";
export { splitVars } from "./split_vars.ts";
