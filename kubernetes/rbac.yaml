# All that Hibana needs in a namespace, and an account that has it, for drivers in cluster mode:
#
#     kubectl apply --namespace NAMESPACE -f kubernetes/rbac.yaml
#
# Whoever submits needs the same role:
#
#     kubectl create rolebinding NAME --namespace NAMESPACE --role hibana --user USER
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hibana
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, list, delete]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, get, patch, delete]
  # Only to refuse at once what a quota could never allow. Hibana runs without it.
  - apiGroups: [""]
    resources: [resourcequotas]
    verbs: [list]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hibana
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hibana
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: hibana
subjects:
  - kind: ServiceAccount
    name: hibana
