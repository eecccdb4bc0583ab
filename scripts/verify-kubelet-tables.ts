// Compares the tables in src/facts/kubelet/tables with real kubelets. Needs root and micromamba.
// Usage: node --import tsx scripts/verify-kubelet-tables.ts [VERSION...]
import { cipherClaims, fieldClaims, flagClaims, gateClaims } from './kubelet-tables/claims.ts';
import { REAL_VERSIONS, withRealKubelet } from './kubelet-tables/real-kubelet.ts';

const versions = process.argv.length > 2 ? process.argv.slice(2) : REAL_VERSIONS;
for (const version of versions) {
  let [claims, wrong] = [0, 0];
  await withRealKubelet(version, async (kubelet) => {
    for (const claimsOf of [flagClaims, gateClaims, fieldClaims, cipherClaims]) {
      for await (const [statement, holds] of claimsOf(kubelet)) {
        claims += 1;
        if (holds) continue;
        wrong += 1;
        console.log(`kubelet ${version}: not true: ${statement}`);
      }
    }
  });
  console.log(`kubelet ${version}: ${claims - wrong} of ${claims} claims hold`);
  if (wrong > 0) process.exitCode = 1;
}
