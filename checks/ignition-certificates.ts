import { defineCheck } from '../src/facts/check.ts';
import { type InstallerCertificate, ignitionCertificates } from '../src/facts/okd/certificates.ts';
import { dateText } from '../src/facts/system/certificates.ts';
import type { Evidence } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { counted } from '../src/model/text.ts';

/** A bootstrap takes up to an hour, and the masters then need time to get certificates of their own. */
const NEEDED_MS = 2 * 3_600_000;
const REGENERATE =
  'run openshift-install create ignition-configs in a new, empty directory (an old one keeps the certificates in .openshift_install_state.json), and reprovision every host.';
const CLOCK = { stops: 'cluster', neverHolds: 'it depends on the clock' } as const;

export default defineCheck({
  id: 'ignition-certificates',
  title: "the certificates from the bootstrap's Ignition config are within their 24 hours",
  needs: { found: ignitionCertificates },
  judge({ found: { now, certificates } }) {
    const observed = `the clock reads ${dateText(now)}`;
    const early = certificates.filter(({ validity }) => validity === 'not-yet-valid');
    if (early.length > 0) {
      return {
        cause: 'ignition-certificates-expired',
        ...CLOCK,
        summary: "the installer's certificates are not valid yet",
        message:
          "This host's clock is behind that of the machine where the installer ran, so the control plane will reject its own certificates.",
        evidence: early.map(dates),
        observed,
        fix: `Correct this host's clock (chronyc makestep), and keep the hardware clock in UTC. If it was the installer's clock that was wrong, correct that, ${REGENERATE}`,
        transient: true,
      };
    }
    const expired = certificates.filter(({ validity }) => validity === 'expired');
    const firstEnd = dateText(certificates[0]?.notAfter ?? now);
    if (expired.length > 0) {
      return {
        cause: 'ignition-certificates-expired',
        ...CLOCK,
        summary: "the Ignition config's certificates have expired",
        message: `No master can join: the installer's certificates last 24 hours from the making of the Ignition configs, and the first expired at ${firstEnd}.`,
        evidence: expired.map(dates),
        observed,
        fix: `If the clock is wrong, correct it. Otherwise ${REGENERATE}`,
      };
    }
    const ending = certificates.filter(({ notAfter }) => notAfter - now.getTime() < NEEDED_MS);
    if (ending.length > 0) {
      return {
        cause: 'ignition-certificates-ending',
        message: `The masters must have joined by ${firstEnd}.`,
        evidence: ending.map(dates),
        observed,
        fix: `Boot the masters now. If that is too late, ${REGENERATE}`,
      };
    }
    const evidence = certificates.slice(0, 1).map(dates);
    return pass(`${counted(certificates.length, 'certificate')}, valid until ${firstEnd} or later`, { evidence });
  },
});

function dates({ path, notBefore, notAfter }: InstallerCertificate): Evidence {
  return { path, text: `valid from ${dateText(notBefore)} to ${dateText(notAfter)}` };
}
