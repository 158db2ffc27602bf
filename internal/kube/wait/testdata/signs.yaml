# Objects of a kind that no row knows. Each says, under "seen", what a wait for
# ready reports of it. One that is ready has none.

available widget: &widget
  apiVersion: example.com/v1
  kind: Widget
  metadata: {generation: 2}
  status: {conditions: [&available {type: Available, status: "True"}, {type: Degraded, status: "False"}]}

# A word for busy or broken

running widget: {<<: *widget, status: {phase: Running}}
widget in a phase that no list knows: {<<: *widget, status: {phase: Humming}}
pending widget: {<<: *widget, status: {phase: Pending}, seen: "status.phase is `Pending`"}
broken widget: {<<: *widget, status: {state: error, message: disk full}, seen: "status.state is `error`: disk full"}
red widget: {<<: *widget, status: {phase: Ready, health: red}, seen: "status.health is `red`"}
available widget that has failed:
  {<<: *widget, status: {status: Failed, conditions: [*available]}, seen: "status.status is `Failed`"}
widget with a false flag: {<<: *widget, status: {healthy: false}, seen: "status.healthy is `false`"}
widget with a false flag as text: {<<: *widget, status: {ready: "False"}, seen: "status.ready is `False`"}
widget with a true flag: {<<: *widget, status: {ready: true}}
widget that has failed for its old spec:
  {<<: *widget, status: {phase: Failed, observedGeneration: 1}, seen: "its status is of generation 1, not yet of 2"}
widget with a busy lesser state: {<<: *widget, status: {updateStatus: expanding}, seen: "status.updateStatus is `expanding`"}
widget with a broken inner state:
  {<<: *widget, status: {job: {state: FAILED, errorMessage: no jar}}, seen: "status.job.state is `FAILED`: no jar"}
widget with an error text: {<<: *widget, status: {error: no jar}, seen: "status.error is set: no jar"}
running widget with a broken part: {<<: *widget, status: {phase: Running, backupStatus: Failed, error: an old one}}
available widget with a broken part: {<<: *widget, status: {backup: {state: Failed}, conditions: [*available]}}
widget whose last run failed: {<<: *widget, schema: lastRun, status: {lastRun: {state: Failed}}}
widget whose name sounds broken: {<<: *widget, schema: secretName, status: {secretName: error-pages}}

# The first report

widget that has no phase yet: {<<: *widget, schema: phase url, status: null, seen: its controller has not set status.phase}
widget with only zeros: {<<: *widget, schema: phase, status: {revision: 0, phase: ""}, seen: its controller has not set status.phase}
widget that has no counts yet:
  <<: *widget
  schema: observedGeneration readyReplicas
  status: {}
  seen: its controller has not set status.observedGeneration or status.readyReplicas
widget that reports without its phase: {<<: *widget, schema: phase url, status: {url: /one}}
widget whose schema has no sign: {<<: *widget, schema: url lastSyncStatus, status: null}
widget that reports without its conditions: {<<: *widget, status: {url: /one}, seen: it reports no conditions}
observed widget without conditions: {<<: *widget, status: {observedGeneration: 2, conditions: []}}
widget with an unknown condition:
  <<: *widget
  status: {conditions: [{type: Polished, status: Unknown}]}
  seen: its conditions are all unknown or of an older generation
widget that is available for its old spec:
  <<: *widget
  status: {conditions: [{<<: *available, observedGeneration: 1}]}
  seen: its conditions are all unknown or of an older generation

# Conditions

degraded widget: {<<: *widget, status: {conditions: [*available, {type: Degraded, status: "True"}]}, seen: Degraded is True}
widget with an error condition: {<<: *widget, status: {conditions: [{type: SizeError, status: true}]}, seen: SizeError is true}
widget that lists an error: {<<: *widget, status: {conditions: [{type: SizeError, message: too big}]}, seen: "SizeError is reported: too big"}
widget without errors: {<<: *widget, status: {conditions: [{type: NoErrors, status: "True"}, {type: NotReady, status: "False"}]}}
unavailable widget:
  <<: *widget
  status: {conditions: [{type: Reconciled, status: "True"}, {type: Available, status: "False", reason: NoPods}]}
  seen: "Available is False: NoPods"
widget whose spec may not be valid:
  {<<: *widget, status: {conditions: [*available, {type: SpecValid, status: Unknown}]}, seen: SpecValid is Unknown}
widget with a condition that no list knows: {<<: *widget, status: {conditions: [{type: Polished, status: "False"}]}}
widget with a failure as a reason:
  {<<: *widget, status: {conditions: [{type: Polished, status: "False", reason: ClothError}]}, seen: "Polished is False: ClothError"}
widget with news of updates:
  <<: *widget
  status:
    conditions:
    - {type: UpdateAvailable, status: "False"}
    - {type: NewVersionAvailable, status: "True"}
    - {type: Upgradeable, status: "False", reason: CheckFailed}
widget with a part switched off: {<<: *widget, status: {conditions: [*available, {type: BackupReady, status: "False", reason: NotConfigured}]}}
widget with warnings and a past:
  {<<: *widget, status: {conditions: [{type: Warning, status: "True"}, {type: LastBackupSucceeded, status: "False"}]}}
progressing widget:
  <<: *widget
  status: {conditions: [*available, {type: Progressing, status: "True", reason: ReplicaSetUpdated}]}
  seen: "Progressing is True: ReplicaSetUpdated"
widget that is only progressing: {<<: *widget, status: {conditions: [{type: Progressing, status: "True"}]}, seen: Progressing is True}
widget that has progressed:
  {<<: *widget, status: {conditions: [{type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}}
available widget that is always progressing: {<<: *widget, status: {conditions: [*available, {type: Progressing, status: "True"}]}}
widget whose provisioning is ready: {<<: *widget, status: {conditions: [{type: ProvisioningReady, status: "True", reason: Fine}]}}
ready widget with other news:
  <<: *widget
  status: {phase: Pending, conditions: [{type: Ready, status: "True"}, {type: Healthy, status: "False"}]}

# Counts

widget short of replicas: {<<: *widget, spec: {replicas: 3}, status: {replicas: 2, readyReplicas: 2}, seen: status.readyReplicas is 2 of 3}
widget that leaves out its zero: {<<: *widget, schema: readyReplicas, status: {replicas: 2}, seen: status.readyReplicas is 0 of 2}
widget that never counts the available: {<<: *widget, schema: availableReplicas, status: {replicas: 2}}
widget with all its replicas: {<<: *widget, spec: {replicas: 2}, status: {replicas: 2, readyReplicas: 2}}
widget scaled to zero: {<<: *widget, schema: readyReplicas, spec: {replicas: 0}, status: {replicas: 0, readyReplicas: 0}}
