export const STOPS = { layer: 'kubelet', effect: 'kubelet', curedBy: ['kubelet'] } as const;

export const KUBELET_PROGRAMS = /kubelet|hyperkube|kubenswrapper/;

/** kubeadm's packages start the kubelet before it has these files. */
export const UNTIL_JOINED =
  'On a host that has not joined yet, this is normal until kubeadm init or kubeadm join has run.';

/** The marks of a line with which the kubelet exits. */
export const FATAL =
  /failed to run Kubelet|command failed|Failed to start (?:ContainerManager|cAdvisor)|\bF\d{4} |Error: |panic/i;

/** A journal line that another program wrote. */
export const OF_OTHERS = /^(?!.*(?:kubelet|hyperkube|kubenswrapper)).*\w\[\d+\]: /i;
