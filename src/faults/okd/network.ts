import { posix } from 'node:path';
import { type Fact, optional } from '../../facts/fact.ts';
import { textOf } from '../../facts/okd/files.ts';
import {
  type BridgeProfile,
  bridgeProfiles,
  HINT_FILE,
  networkStates,
  networkUnits,
  nodeIpHint,
  OVS_UNIT,
  type StateFile,
  scriptHas,
  type Uplink,
  uplinks,
  WAIT_UNIT,
} from '../../facts/okd/network.ts';
import { isOpaque } from '../../facts/syntax/argument.ts';
import { addressesLike, canonicalAddress } from '../../facts/system/addresses.ts';
import { unitState } from '../../facts/systemd/state.ts';
import { isIP } from '../../model/address.ts';
import { move, REBOOT, replaceText, strip } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { clipped, listed } from '../../model/text.ts';

const WAITS = { stops: 'kubelet', neverHolds: 'the kubelet waits for that unit before it gets to the gate' } as const;
const PRIMARY_IP = '/run/nodeip-configuration/primary-ip';

const isAddress = (word: string): boolean => isIP(word) !== 0 && !word.includes('%');

export const hintProblems: Fact<Problem[]> = async ({ get }) => {
  const { unit, names = [], hint, unread } = (await get(nodeIpHint)) ?? {};
  if (unread && names[0]) {
    const message = `${unit} reads only a line ${names[0]}=ADDRESS, so it takes the address of the default route.`;
    const fix = { text: `Write the line as ${names[0]}=ADDRESS, and reboot.`, file: HINT_FILE };
    return [{ cause: 'node-ip-hint-ignored', message, evidence: [unread], fix }];
  }
  if (!hint || isOpaque(hint.value)) return [];
  // The unit's shell splits the value, and the program takes options among its addresses.
  const wrong = hint.value.split(/[ \t\n]+/).find((word) => word !== '' && !word.startsWith('-') && !isAddress(word));
  if (wrong === undefined) return [];
  const bare = wrong.replace(/\/\d+$/, '').replace(/^\[(.*)\]$/, '$1');
  const mended = isAddress(bare) ? bare : undefined;
  return [
    {
      ...WAITS,
      cause: 'node-ip-hint-invalid',
      message: `${hint.name} holds ${clipped(wrong, 100)}, and ${unit} takes only a bare IP address. It fails with "Failed to parse IP address" and tries again without end, while CRI-O and the kubelet wait for it.`,
      evidence: [hint.source],
      observed: clipped(hint.value, 200),
      expected: mended ?? "an address in the node's subnet",
      fix: {
        text: `Set ${hint.name} to ${mended ?? "one address in the node's subnet, such as its first"}, and reboot.`,
        steps: mended && hint.source ? [replaceText(hint.source, wrong, mended), REBOOT] : undefined,
        file: hint.source?.path,
      },
    },
  ];
};

export const bridgeProblems: Fact<Problem[]> = async ({ get }) => {
  if (!(await get(networkUnits)).includes(OVS_UNIT) || (await get(networkStates)).takesOver) return [];
  const stale = (await get(bridgeProfiles)).filter(({ isScriptsOwn }) => !isScriptsOwn);
  return [...(await get(uplinks)).flatMap(uplinkProblem), ...(stale.length > 0 ? [staleProfiles(stale)] : [])];
};

function staleProfiles(profiles: readonly BridgeProfile[]): Problem {
  const paths = profiles.map(({ source }) => source.path);
  return {
    cause: 'ovs-profile-stale',
    message: `NetworkManager brings up the saved ${listed(profiles.map(({ id }) => id))} at boot, and configure-ovs.sh does not remove a file of that name. The script can then take the bridge for the uplink and fail, and CRI-O and the kubelet wait for ${OVS_UNIT}.`,
    evidence: profiles.map(({ source }) => source),
    fix: {
      text: `Move ${listed(paths)} out of that directory, and reboot. Keep your own settings in the profile of the physical interface, from which the script builds br-ex at each boot.`,
      // NetworkManager would load it under any other name in the same directory.
      steps: [...paths.map((path) => move(path, `/etc/NetworkManager/${posix.basename(path)}.old`)), REBOOT],
      onlyIf: "the physical interface's profile has the node's address, or gets it by DHCP",
    },
  };
}

function uplinkProblem({ bridge, name, source, interfaces, isRead }: Uplink): Problem[] {
  const isName = /^[^\s/]{1,15}$/.test(name);
  if (isName && interfaces?.includes(name) !== false) return [];
  const onlyReturn = /^\S+\r$/.test(name) && interfaces?.includes(name.trim()) !== false;
  const what = onlyReturn
    ? 'ends its line with a carriage return, which becomes part of the name'
    : isName
      ? `names ${name}, which this host does not have`
      : "does not hold just an interface's name";
  const outcome = isRead
    ? `configure-ovs.sh cannot build ${bridge}, and CRI-O and the kubelet wait for ${OVS_UNIT}.`
    : `A release whose configure-ovs.sh reads that file cannot build ${bridge}.`;
  return [
    {
      ...(isRead ? WAITS : {}),
      cause: 'ovs-uplink-unknown',
      message: `${source.path} ${what}. ${outcome}`,
      evidence: [source],
      expected: interfaces && `one of ${clipped(listed(interfaces, 'or'), 200)}`,
      transient: isName || undefined,
      fix: onlyReturn
        ? { text: 'Save it with Unix line ends, and reboot.', steps: [strip(source.path, 'carriage-returns'), REBOOT] }
        : {
            text: `Write the interface's name in ${source.path}, or remove that file. Then reboot.`,
            file: source.path,
          },
    },
  ];
}

export const stateProblems: Fact<Problem[]> = async ({ get }) => {
  const { own, others, misnamed, takesOver } = await get(networkStates);
  const needsBridge = takesOver && (await get(networkUnits)).includes(OVS_UNIT);
  const states = [...(own ? [own] : []), ...others];
  const lacksBridge =
    needsBridge && !states.some((one) => one.hasBridge && !one.error) && (await get(bridgeProfiles)).length === 0;
  const noBridge = `configure-ovs.sh leaves br-ex to nmstate on this host, so nothing builds it, and OVN-Kubernetes cannot start.`;
  const unparsed = ({ path, error, hasBridge }: StateFile): Problem[] => {
    if (!error) return [];
    const stops = lacksBridge && hasBridge ? 'pods' : undefined;
    const message = `nmstate cannot apply ${path}, which is not valid YAML: ${error.reason}.${stops ? ` ${noBridge}` : ''}`;
    const fix = { text: `Correct ${path}, try it with nmstatectl gc, and reboot.`, file: path };
    return [{ cause: 'nmstate-file-invalid', stops, message, evidence: [error.source], fix }];
  };
  const problems = states.flatMap(unparsed);
  if (lacksBridge && !problems.some(({ stops }) => stops)) {
    const message = `No nmstate file or saved profile defines br-ex. Because of ${takesOver.path}, ${noBridge}`;
    // A state that was applied and removed may have left the bridge where it cannot be seen.
    problems.push({ cause: 'nmstate-lacks-bridge', stops: own && 'pods', message, evidence: [takesOver] });
  }
  if (misnamed) {
    const { path, rightName } = misnamed;
    problems.push({
      cause: 'nmstate-file-ignored',
      message: `${path} is never applied: only the host's short name or "cluster", with .yml, is looked for.`,
      evidence: [{ path }],
      fix: { text: `Rename it to ${rightName}, and reboot.`, file: path },
    });
  }
  return problems;
};

/** Once a state has been applied, the unit tries without end to bind the address that nodeip-configuration chose. */
export const waitProblems: Fact<Problem[]> = async (context) => {
  const { host, get } = context;
  const { takesOver } = await get(networkStates);
  if (!takesOver || !(await get(networkUnits)).includes(WAIT_UNIT)) return [];
  if (!(await scriptHas(context, '/usr/local/bin/wait-for-node-ip.sh', 'primary-ip'))) return [];
  const chosen = canonicalAddress(textOf(host, PRIMARY_IP).trim());
  const state = (await get(optional(unitState(WAIT_UNIT))))?.active;
  const isWaiting = state === 'activating';
  if (!chosen) {
    if (await get(nodeIpHint)) return [];
    return [
      {
        ...WAITS,
        cause: 'node-ip-awaited',
        summary: `${WAIT_UNIT} waits for an address that nothing chooses`,
        message: `Because of ${takesOver.path}, ${WAIT_UNIT} waits for ${PRIMARY_IP}, and CRI-O and the kubelet wait for it. nodeip-configuration.service would write that file, and is not enabled.`,
        evidence: [takesOver],
        fix: {
          text: 'Enable nodeip-configuration.service in a MachineConfig.',
          alternatives: [`Remove the files of ${posix.dirname(takesOver.path)}, and reboot.`],
        },
      },
    ];
  }
  const assigned = await get(optional(addressesLike(chosen)));
  if (!assigned || assigned.includes(chosen) || (state && !isWaiting)) return [];
  return [
    {
      ...(isWaiting ? WAITS : {}),
      cause: 'node-ip-awaited',
      message: `nodeip-configuration.service chose ${chosen}, and since nmstate ran no interface has it. ${WAIT_UNIT} tries to bind it without end, and CRI-O and the kubelet wait for that.`,
      evidence: [{ path: PRIMARY_IP, line: 1, text: chosen }, takesOver],
      transient: true,
    },
  ];
};
