import t from 'tap';
import bootImage from '../../checks/boot-image.ts';
import { resultOf } from '../support/inspect.ts';
import { fedoraCoreOs } from '../support/okd.ts';

const OLD = 'okd-bootstrap-4.7-first-boot';
const UNIT = 'okd-bootstrap-4.12-first-boot';
const judged = (base, files = {}) => resultOf(bootImage, { base, files });
const aleph = (build) => ({ '/sysroot/.coreos-aleph-version.json': JSON.stringify({ build }) });
const SCOS = { '/var/usrlocal/bin/bootstrap-pivot.sh': { replace: [['fedora-coreos', 'stream-coreos']] } };

const bad = {
  'a dangling resolv.conf': [OLD, fedoraCoreOs('33.20201201.3.0'), /Fedora CoreOS 32/],
  'a broken podman cp': [OLD, fedoraCoreOs('33.20210314.3.0'), /33\.20210217\.3\.0/],
  'masters without DNS, though the bootstrap pivoted': ['okd-bootstrap-4.7', aleph('34.20210904.3.0'), /34\.20210626/],
  'an rpm-ostree that is too old': [UNIT, fedoraCoreOs('34.20210626.3.1'), /print-stream-json/],
  'orphan_file under SCOS': [UNIT, { ...SCOS, ...fedoraCoreOs('40.20240709.3.1') }, /print-stream-json/],
  'Fedora CoreOS under the node image': ['okd/node-image-pull-on-fedora-coreos', {}, /print-stream-json/],
};
for (const [name, [base, files, fix]] of Object.entries(bad)) {
  t.test(`warns of ${name}`, async (t) => t.match(await judged(base, files), { status: 'warn', findings: [{ fix }] }));
}

const good = {
  'the build before the broken ones': [OLD, fedoraCoreOs('33.20210217.3.0')],
  'a build that is bad only with another release': [UNIT, fedoraCoreOs('40.20240709.3.1')],
  'a suspect build on which the pivot has worked': ['okd-bootstrap-4.7', aleph('33.20210314.3.0')],
  RHCOS: ['ocp-bootstrap-4.7', aleph('47.83.202105220305-0')],
};
for (const [name, [base, files]] of Object.entries(good)) {
  t.test(`passes ${name}`, async (t) => t.equal((await judged(base, files)).status, 'pass'));
}

t.test('does not take the running image for the boot image', async (t) => {
  t.equal((await judged('okd-bootstrap-4.7', fedoraCoreOs('34.20210904.3.0'))).status, 'skip');
});
