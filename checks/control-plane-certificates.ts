import { defineCheck, orElse } from '../src/facts/check.ts';
import { heldCertificates } from '../src/facts/control-plane/certificates.ts';
import { unlessOldSnapshot } from '../src/facts/fact.ts';
import { dateText } from '../src/facts/system/certificates.ts';
import { certificateProblems, NOTICE_DAYS } from '../src/faults/control-plane/certificates.ts';
import { pass, skip } from '../src/model/finding.ts';
import { counted } from '../src/model/text.ts';

const needs = { held: unlessOldSnapshot(heldCertificates), problems: unlessOldSnapshot(certificateProblems) };

export default defineCheck({
  id: 'control-plane-certificates',
  title: `the control plane's certificates and kubeconfigs can be used, and last for ${NOTICE_DAYS} more days`,
  needs,
  judge({ held, problems }) {
    const ends = held.flatMap(({ certificate }) => certificate?.notAfter ?? []);
    const sound =
      ends.length > 0
        ? pass(`${counted(ends.length, 'certificate')}, valid until ${dateText(Math.min(...ends))} or later`)
        : skip('the manifests name no certificate that is on this host');
    return orElse(problems, sound);
  },
});
