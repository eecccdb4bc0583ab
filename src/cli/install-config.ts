import { planFile } from '../facts/plan/plan.ts';
import { diskFiles } from '../host/disk.ts';
import { CannotLook, UsageError } from '../model/errors.ts';

/** A file that is no plan is the caller's mistake, not a finding. */
export function requirePlan(path: string): void {
  try {
    const { refusal } = planFile.compute(diskFiles(''), path);
    if (refusal) throw new UsageError(`--install-config ${path} ${refusal}`);
  } catch (error) {
    throw error instanceof CannotLook ? new UsageError(`--install-config: ${error.message}`) : error;
  }
}
