import { exists, ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import { type FactContext, optional } from '../fact.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { environmentOf, type ServiceEnvironment } from '../systemd/environment.ts';
import type { Refusal, Service } from '../systemd/service.ts';
import { enabledUnits, lastSetting, listSetting } from '../systemd/unit.ts';
import { layout } from './layout.ts';
import { stage } from './stage.ts';

/** kubeadm's deb package reads the first, and its rpm the second. Guides name either. */
export const EXTRA_ARGS_FILES = ['/etc/default/kubelet', '/etc/sysconfig/kubelet'];
const KUBECONFIG = '/etc/kubernetes/kubelet.conf';

/** What is amiss with a kubelet's unit that systemd does start. */
export async function kubeletUnitDoubts(context: FactContext, service: Service): Promise<Refusal[]> {
  const { host, get } = context;
  const { name, path = name } = service.unit;
  const [current, environment] = await Promise.all([get(optional(stage)), get(environmentOf(name))]);
  const doubts = [...blankedArguments(service, environment), ...unreadArguments(context, environment)];
  if (current === 'joined' && !(await get(enabledUnits)).has(name)) {
    doubts.push({
      reason: 'is not enabled, so it will not start at the next boot',
      evidence: [{ path }],
      fix: 'Enable it.',
      commands: [`systemctl enable ${name}`],
    });
  }
  if (current === 'standalone' && (await get(layout)) === 'kubeadm' && ifCaptured(() => exists(host, KUBECONFIG))) {
    doubts.push({
      reason: `passes no --kubeconfig, so the kubelet ignores ${KUBECONFIG} and stays out of the cluster`,
      evidence: [service.start[0]?.source ?? { path }, { path: KUBECONFIG }],
      fix: "Restore the drop-in 10-kubeadm.conf from kubeadm's package, and keep $KUBELET_KUBECONFIG_ARGS and $KUBELET_CONFIG_ARGS in any later ExecStart=. Then run systemctl daemon-reload.",
    });
  }
  const user = lastSetting(service.settings, 'Service', 'User');
  if (user && !['', 'root', '0'].includes(user.value)) {
    doubts.push({
      reason: `has User=${user.value}, and outside a user namespace the kubelet works only as root`,
      evidence: [user.source],
      fix: `Remove User= from ${place(user.source)}. Then run systemctl daemon-reload.`,
    });
  }
  return doubts;
}

/** An environment file wins over Environment= in any drop-in, and the packaged one sets an empty value. */
function blankedArguments({ settings }: Service, { variables, files }: ServiceEnvironment): Refusal[] {
  return listSetting(settings, 'Service', 'Environment').flatMap(({ value, source }) => {
    const name = /^["']?(\w+)=["']?--/.exec(value)?.[1] ?? '';
    const { value: winning, lines: [winner] = [] } = variables.get(name) ?? {};
    if (winning !== '' || !winner || !files.some(({ path }) => path === winner.path)) return [];
    return {
      reason: `loses the flags in ${name}, which ${winner.path} sets to nothing`,
      evidence: [source, winner],
      fix: `An environment file wins over Environment=. Move the flags from ${place(source)} to ${place(winner)}, then restart the kubelet.`,
    };
  });
}

function unreadArguments({ host }: FactContext, { files }: ServiceEnvironment): Refusal[] {
  const [read, ...others] = EXTRA_ARGS_FILES.filter((path) => files.some((file) => file.path === path));
  const unread = EXTRA_ARGS_FILES.find((path) => path !== read);
  if (!read || !unread || others.length > 0) return [];
  const inUse = new Set(optionalLines(host, read).map(({ text }) => text));
  const line = optionalLines(host, unread).find(
    ({ text }) => /^KUBELET_EXTRA_ARGS=["']?-/.test(text) && !inUse.has(text),
  );
  if (!line) return [];
  return [
    {
      reason: `does not read ${unread}, so the flags there have no effect`,
      evidence: [line],
      fix: `If they are meant to apply, move them to ${read} and restart the kubelet. Otherwise remove ${unread}.`,
    },
  ];
}
