/** The agent cannot do its job: bad usage, bad config, unreadable input. Shown as one message, with exit status 2. */
export class UsageError extends Error {}

/** We could not look. Every check that needs the answer is `unknown`. */
export class CannotLook extends Error {}

/** We could not look because the tree or snapshot does not hold that part of the host. */
export class NotCaptured extends CannotLook {}

/** A snapshot has no answer, as when it is older than the question. Unlike what was not captured, the thing may well be there. */
export class NotRecorded extends CannotLook {}

/** The subject does not exist on this host. Every check that needs it is skipped. */
export class NotApplicable extends Error {}

/** A fault that the check `owner` reports. Every other check that it spoils is skipped, and names the owner. */
export class Broken extends Error {
  readonly owner: string;

  constructor(owner: string, reason: string) {
    super(reason);
    this.owner = owner;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The errno name of a failed system call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
