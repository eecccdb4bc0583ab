import type { CommandEntry } from './command.ts';

export const commands: Readonly<Record<string, CommandEntry>> = {
  check: {
    summary: 'say whether this node will start (the default)',
    load: () => import('./check.ts'),
  },
};
