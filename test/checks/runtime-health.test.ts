import t from 'tap';
import check from '../../checks/runtime-health.ts';
import { atTop, containerd1, expectEach } from '../support/runtimes.ts';

function live(state, answer, spec = containerd1()) {
  const [active, sub = 'running'] = state.split('/');
  const block = `LoadState=loaded\nActiveState=${active}\nSubState=${sub}\nResult=exit-code\nExecMainStatus=1`;
  const program = () => ({ exitCode: 0, stdout: Array(5).fill(block).join('\n\n'), stderr: '' });
  return { ...spec, probes: { program, ...(answer && { 'runtime-api': () => answer }) } };
}
const wantedByKubelet = { base: 'kubespray-containerd' };

expectEach(t, check, 'pass', {
  'an answer': [
    live('active', { outcome: 'serves', api: 'v1', version: '1.7.20' }),
    /containerd 1\.7\.20 answers CRI v1/,
  ],
});

expectEach(t, check, 'fail', {
  'no CRI service': [live('active', { outcome: 'no-cri' }), /unknown service/],
  'an old daemon that still runs': [
    live('active', { outcome: 'serves', api: 'v1alpha2', version: '1.5.9' }),
    /1\.5\.9/,
  ],
  silence: [live('active', { outcome: 'silent' }), /does not answer/],
  'no socket': [live('active', { outcome: 'refused', detail: 'does not exist' }), /not listening/],
  'a failed unit that nothing restarts': [live('failed'), /status 1/],
});

expectEach(t, check, 'warn', {
  'a daemon that is starting': [
    live('active', { outcome: 'error', detail: 'server is not initialized yet' }),
    /still starting/,
  ],
  'a restart loop': [live('activating/auto-restart'), /keeps exiting/],
  'a failed unit that the kubelet starts again': [live('failed', undefined, wantedByKubelet), /has failed/],
  'a stopped unit': [live('inactive'), /is stopped/],
});

expectEach(t, check, 'skip', {
  'a tree': [containerd1(), /running host/],
  'a stopped unit that the kubelet starts': [live('inactive', undefined, wantedByKubelet), /not running yet/],
  'a cause in the config': [
    live('active', { outcome: 'no-cri' }, containerd1(atTop('disabled_plugins = ["io.containerd.grpc.v1.cri"]'))),
    /see runtime-config/,
  ],
});
