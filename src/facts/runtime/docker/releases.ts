import { traitsIn } from '../../../model/version.ts';

export const dockerHas = traitsIn({
  /** Older releases name them by distribution, such as docker-runc-current. */
  hasPlainHelperNames: { since: '18.09' },
  keysAreKnown: { since: '18.09', before: '29.0' },
  runsOnCgroupV2: { since: '20.10' },
  defaultsToShimV2: { since: '20.10' },
  /** It takes an empty file and a byte order mark, and refuses text after the closing brace. */
  readsWholeFile: { since: '23.0' },
  /** It takes no client below API 1.44, unless it is told to. 29.3 went back to 1.40. */
  refusesOldClients: { since: '29.0', before: '29.3' },
});

export const criDockerdHas = traitsIn({ reportsDriver: { since: '0.3.17' } });
