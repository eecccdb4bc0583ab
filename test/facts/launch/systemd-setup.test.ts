import t from 'tap';
import checkpoints from '../../../checks/checkpoints.ts';
import { resultOf } from '../../support/inspect.ts';

const base = 'launch/variant-checkpoint-removed-by-a-helper-unit';
const HELPER = '/etc/systemd/system/clean-state.service';
const DROP_IN = '/etc/systemd/system/kubelet.service.d/20.conf';
const unordered = { [DROP_IN]: '[Unit]\nWants=clean-state.service\n' };

const changes = {
  'it puts itself first': ['pass', { ...unordered, [HELPER]: { append: '[Unit]\nBefore=kubelet.service\n' } }],
  'nothing orders the two': ['fail', unordered],
  'nothing pulls it in': ['fail', { [DROP_IN]: '[Unit]\nAfter=clean-state.service\n' }],
  'it stays active after its one run': ['fail', { [HELPER]: { append: 'RemainAfterExit=yes\n' } }],
  'it is masked': ['fail', { [HELPER]: '' }],
};
for (const [name, [status, files]] of Object.entries(changes)) {
  t.test(`a fault that a helper unit would mend gives ${status} if ${name}`, async (t) => {
    t.equal((await resultOf(checkpoints, { base, files })).status, status);
  });
}
