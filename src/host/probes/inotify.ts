import { watch } from 'node:fs';
import { codeOf } from '../../model/errors.ts';
import type { Probe } from '../host.ts';

export type InotifyLimit = 'max_user_instances' | 'max_user_watches';

const LIMIT_OF: Readonly<Record<string, InotifyLimit>> = { EMFILE: 'max_user_instances', ENOSPC: 'max_user_watches' };

/** Takes one watch and gives it back, which is far cheaper than counting. The limits are per user, so it needs root. */
export const inotifyTrial: Probe<undefined, { asRoot: boolean; exhausted?: InotifyLimit }> = {
  id: 'inotify-trial',
  async run() {
    if (process.getuid?.() !== 0) return { asRoot: false };
    try {
      watch('/').close();
      return { asRoot: true };
    } catch (error) {
      return { asRoot: true, exhausted: LIMIT_OF[codeOf(error) ?? ''] };
    }
  },
};
