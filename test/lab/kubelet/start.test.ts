// Every third sample is tried on one kubelet. PREFLIGHT_KUBELETS=all tries them all, on each kubelet of the lab.
import t from 'tap';
import { parse, stringify } from 'yaml';
import { KUBELET_CHECKS } from '../../support/kubelet.ts';
import { bootContainer, quote } from '../harness/index.ts';
import { DEFAULT_KUBELET, KUBELET_VERSIONS } from '../harness/kubelets.ts';
import { STARTED } from './samples.ts';

const CONFIG = '/var/lib/kubelet/config.yaml';
const inFull = process.env.PREFLIGHT_KUBELETS === 'all';
const only = KUBELET_CHECKS.map(({ id }) => id).join(',');

// The kubelet syncs its first pod only once every manager has started. `address` is tried beside that, hence the port.
const STARTS = `
  systemctl start kubelet
  until journalctl --quiet _SYSTEMD_INVOCATION_ID="$(systemctl show --value -p InvocationID kubelet)" | grep -q 'SyncLoop ADD' && (: < /dev/tcp/127.0.0.1/10250) 2> /dev/null; do
    systemctl is-active --quiet kubelet || { echo exits; exit; }
    sleep 0.1
  done
  echo starts`;

for (const kubelet of inFull ? KUBELET_VERSIONS : [DEFAULT_KUBELET]) {
  t.test(`a check fails exactly where kubelet ${kubelet} exits as it starts`, async (t) => {
    const guest = await bootContainer(t, { kubelet });
    await guest.installAgent();
    await guest.write('/etc/systemd/system/kubelet.service.d/once.conf', '[Service]\nRestart=no\nKillSignal=SIGKILL\n');
    await guest.run('systemctl daemon-reload; systemctl start containerd');
    const healthy = parse(await guest.run(`cat ${CONFIG}`));

    for (const { title, config, args, state } of STARTED.filter((_, at) => inFull || at % 3 === 0)) {
      // Before 1.27 the kubelet still has this provider, and would ask for the cloud's metadata service.
      if (args.includes('--cloud-provider=aws') && Number(kubelet.split('.')[1]) < 27) continue;
      await guest.run(`
        systemctl stop kubelet
        rm -f /var/lib/kubelet/*_state /var/lib/kubelet/device-plugins/*checkpoint
        printf %s ${quote(stringify({ ...healthy, ...parse(config) }, { version: '1.1' }))} > ${CONFIG}
        echo ${quote(`KUBELET_EXTRA_ARGS=--v=2 ${args.join(' ')}`)} > /etc/default/kubelet
        ${state ? `printf %s ${quote(state.text)} > /var/lib/kubelet/${state.name}` : ''}`);
      const { verdict, checks } = await guest.report('--only', only);
      const agent = checks.filter(({ status }) => status !== 'pass').map(({ summary }) => summary);
      t.equal(verdict === 'fail' ? 'exits' : 'starts', (await guest.run(STARTS)).trim(), title, { agent });
    }
  });
}
