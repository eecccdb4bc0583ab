import type { VersionRange } from '../../../model/version.ts';

export interface GateDependency extends VersionRange {
  gate: string;
  needs: string;
}

/** The kubelet exits when `gate` is on and `needs` is off. Needs that are locked on are left out. */
export const GATE_DEPENDENCIES: readonly GateDependency[] = [
  { gate: 'ClusterTrustBundleProjection', needs: 'ClusterTrustBundle', since: '1.35' },
  { gate: 'CompositePodGroup', needs: 'GenericWorkload', since: '1.37' },
  { gate: 'CompositePodGroup', needs: 'TopologyAwareWorkloadScheduling', since: '1.37' },
  { gate: 'DRADeviceBindingConditions', needs: 'DRAResourceClaimDeviceStatus', since: '1.35' },
  { gate: 'DRADeviceCompatibilityGroups', needs: 'DRAPartitionableDevices', since: '1.37' },
  { gate: 'DRADeviceTaintRules', needs: 'DRADeviceTaints', since: '1.35' },
  { gate: 'DRAFractionalCapacityRange', needs: 'DRAConsumableCapacity', since: '1.37' },
  { gate: 'DRAPartitionableDevicesType', needs: 'DRAPartitionableDevices', since: '1.37' },
  { gate: 'DRAPartitionableDevicesType', needs: 'DRAResourcePoolStatus', since: '1.37' },
  { gate: 'DRAResourceClaimGranularStatusAuthorization', needs: 'DRAResourceClaimDeviceStatus', since: '1.36' },
  { gate: 'DRAWorkloadResourceClaims', needs: 'GenericWorkload', since: '1.36' },
  { gate: 'DeclarativeValidationTakeover', needs: 'DeclarativeValidation', since: '1.35' },
  { gate: 'ExtendWebSocketsToKubelet', needs: 'NodeDeclaredFeatures', since: '1.36' },
  { gate: 'GangScheduling', needs: 'GenericWorkload', since: '1.35', before: '1.37' },
  { gate: 'GracefulNodeShutdownBasedOnPodPriority', needs: 'GracefulNodeShutdown', since: '1.35' },
  { gate: 'InPlacePodLevelResourcesVerticalScaling', needs: 'NodeDeclaredFeatures', since: '1.35' },
  { gate: 'InPlacePodLevelResourcesVerticalScaling', needs: 'PodLevelResources', since: '1.35' },
  { gate: 'InPlacePodVerticalScalingInitContainers', needs: 'NodeDeclaredFeatures', since: '1.36' },
  { gate: 'MatchLabelKeysInPodTopologySpreadSelectorMerge', needs: 'MatchLabelKeysInPodTopologySpread', since: '1.35' },
  { gate: 'NodeControllerLeaseCircuitBreaker', needs: 'AtomicFIFO', since: '1.37' },
  { gate: 'PodGroupPreemptionPolicy', needs: 'GenericWorkload', since: '1.37' },
  { gate: 'PodLevelResourceManagers', needs: 'PodLevelResources', since: '1.36' },
  { gate: 'PodLevelResourcesFixDefaulting', needs: 'PodLevelResources', since: '1.37' },
  { gate: 'PodLevelResourcesFixKubeletQOSClass', needs: 'PodLevelResources', since: '1.37' },
  { gate: 'ProcMountType', needs: 'UserNamespacesSupport', since: '1.35' },
  { gate: 'ResourceHealthStatusMessage', needs: 'ResourceHealthStatus', since: '1.36' },
  { gate: 'RestartAllContainersOnContainerExits', needs: 'ContainerRestartRules', since: '1.35' },
  { gate: 'RestartAllContainersOnContainerExits', needs: 'NodeDeclaredFeatures', since: '1.35' },
  { gate: 'StaleControllerConsistencyDaemonSet', needs: 'AtomicFIFO', since: '1.36' },
  { gate: 'StaleControllerConsistencyHPA', needs: 'AtomicFIFO', since: '1.37' },
  { gate: 'StaleControllerConsistencyJob', needs: 'AtomicFIFO', since: '1.36' },
  { gate: 'StaleControllerConsistencyReplicaSet', needs: 'AtomicFIFO', since: '1.36' },
  { gate: 'StaleControllerConsistencyStatefulSet', needs: 'AtomicFIFO', since: '1.36' },
  { gate: 'StorageVersionAPI', needs: 'APIServerIdentity', since: '1.35' },
  { gate: 'TopologyAwareWorkloadScheduling', needs: 'GenericWorkload', since: '1.36' },
  { gate: 'UnknownVersionInteroperabilityProxy', needs: 'APIServerIdentity', since: '1.35' },
  { gate: 'UserNamespacesHostNetworkSupport', needs: 'NodeDeclaredFeatures', since: '1.36' },
  { gate: 'UserNamespacesHostNetworkSupport', needs: 'UserNamespacesSupport', since: '1.35' },
  { gate: 'WindowsGracefulNodeShutdown', needs: 'GracefulNodeShutdown', since: '1.35' },
  { gate: 'WorkloadAwarePreemption', needs: 'GangScheduling', since: '1.36', before: '1.37' },
  { gate: 'WorkloadWithJob', needs: 'GenericWorkload', since: '1.36' },
];
