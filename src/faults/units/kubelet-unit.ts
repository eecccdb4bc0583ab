import { type FactContext, optional } from '../../facts/fact.ts';
import { layout } from '../../facts/installer/layout.ts';
import { stage } from '../../facts/kubelet/stage.ts';
import { optionalLines } from '../../facts/system/kernel-files.ts';
import { environmentOf, type ServiceEnvironment } from '../../facts/systemd/environment.ts';
import type { Service } from '../../facts/systemd/service.ts';
import { enabledUnits, isOn, lastSetting, listSetting } from '../../facts/systemd/unit.ts';
import { exists, ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import { systemctl } from '../../model/fix.ts';
import { fixOf, type Problem } from '../../model/problem.ts';
import { harmful } from './fatal-settings.ts';
import { onLine, thenRestart } from './problem.ts';

/** kubeadm's deb package reads the first, and its rpm the second. Guides name either. */
export const EXTRA_ARGS_FILES = ['/etc/default/kubelet', '/etc/sysconfig/kubelet'];
const KUBECONFIG = '/etc/kubernetes/kubelet.conf';
/** The installers of EKS, kops and GKE start the kubelet at each boot, and leave it disabled. */
const STARTERS = ['nodeadm-run.service', 'kops-configuration.service', 'kube-node-configuration.service'];

/** What is amiss with a kubelet's unit that systemd does start. */
export async function kubeletUnitWarnings(context: FactContext, service: Service): Promise<Problem[]> {
  const { host, get } = context;
  const { name, path = name } = service.unit;
  const [current, environment] = await Promise.all([get(optional(stage)), get(environmentOf(name))]);
  const warnings = [...blankedArguments(service, environment), ...unreadArguments(context, environment)];
  const startsAtBoot = (enabled: ReadonlySet<string>): boolean => [name, ...STARTERS].some((one) => enabled.has(one));
  if (current === 'joined' && !startsAtBoot(await get(enabledUnits))) {
    warnings.push({
      cause: 'kubelet-not-enabled',
      summary: `${name} is not enabled`,
      message: 'systemd will not start the kubelet at the next boot, and the node will stay NotReady.',
      evidence: [{ path }],
      fix: { text: `Enable ${name}.`, steps: [systemctl('enable', name)] },
    });
  }
  if (current === 'standalone' && (await get(layout)) === 'kubeadm' && ifCaptured(() => exists(host, KUBECONFIG))) {
    const start = service.start[0]?.source ?? { path };
    const advice = environment.variables.has('KUBELET_KUBECONFIG_ARGS')
      ? `Add $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS to ExecStart= in ${place(start)}.`
      : "Restore the drop-in 10-kubeadm.conf from kubeadm's package.";
    warnings.push({
      cause: 'kubeconfig-not-passed',
      message: `The kubelet starts, but ignores ${KUBECONFIG} and stays out of the cluster.`,
      evidence: [start, { path: KUBECONFIG }],
      fix: thenRestart(name, { text: advice }),
    });
  }
  const user = lastSetting(service.settings, 'Service', 'User');
  if (user && !['', 'root', '0'].includes(user.value)) {
    const message = 'The kubelet cannot run pods as any user but root, unless it is set up to run in a user namespace.';
    const problem = harmful(service, user, 'kubelet-not-root', message);
    warnings.push({ ...problem, fix: { ...fixOf(problem), onlyIf: 'this kubelet is not meant to be rootless' } });
  }
  const hidesLog = lastSetting(service.settings, 'Service', 'ProtectKernelLogs');
  if (hidesLog && isOn(hidesLog)) {
    const message =
      "That keeps the kubelet from the kernel's /dev/kmsg, and it exits at start if it cannot open that file.";
    warnings.push(harmful(service, hidesLog, 'kmsg-missing', message));
  }
  return warnings;
}

/** An environment file wins over Environment= in any drop-in, and the packaged one sets an empty value. */
function blankedArguments({ unit, settings }: Service, { variables, files }: ServiceEnvironment): Problem[] {
  return listSetting(settings, 'Service', 'Environment').flatMap(({ value, source }) => {
    const name = /^["']?(\w+)=["']?--/.exec(value)?.[1] ?? '';
    const { value: winning, lines: [winner] = [] } = variables.get(name) ?? {};
    if (winning !== '' || !winner || !files.some(({ path }) => path === winner.path)) return [];
    return {
      cause: 'flags-not-passed',
      summary: `the flags in ${name} never reach the kubelet`,
      message: `${winner.path} sets ${name} to nothing, and an environment file wins over Environment= in any drop-in.`,
      evidence: [source, winner],
      fix: thenRestart(unit.name, onLine(source, `Move the flags from ${place(source)} to ${place(winner)}.`)),
    };
  });
}

function unreadArguments({ host }: FactContext, { files }: ServiceEnvironment): Problem[] {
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
      cause: 'flags-not-passed',
      summary: `the flags in ${unread} never reach the kubelet`,
      message: `kubelet.service reads ${read}, and does not read ${unread}.`,
      evidence: [line],
      fix: {
        text: `If they are meant to apply, move them to ${read} and restart the kubelet.`,
        alternatives: [`Remove ${unread}.`],
      },
    },
  ];
}
