package chart

import (
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

func (j *job) learnCapabilities(definitions []Object) error {
	said := j.ask(question{Capabilities: true})
	info, apis := said.Version, said.APIs
	version, err := common.ParseKubeVersion(info.GitVersion)
	if err != nil {
		return fmt.Errorf("the cluster's version: %w", err)
	}
	if wanted := j.chart.Metadata.KubeVersion; wanted != "" && !isCompatible(wanted, version) {
		return fmt.Errorf("its kubeVersion is %s, and the cluster has %s. Choose a version of the chart that supports it",
			wanted, info.GitVersion)
	}
	apis = slices.Concat(apis, j.release.APIVersions)
	for _, definition := range definitions {
		if defines := kinds.For(kinds.RefOf(definition.Manifest).GroupKind()).Defines; defines != nil {
			apis = append(apis, APIsOf(defines(definition.Manifest))...)
		}
	}
	slices.Sort(apis)
	version.Major, version.Minor = info.Major, info.Minor
	j.capabilities = common.DefaultCapabilities.Copy()
	j.capabilities.KubeVersion, j.capabilities.APIVersions = *version, slices.Compact(apis)
	return nil
}

// isCompatible tries a version such as v1.34.3-eks-1 with and without its suffix.
func isCompatible(wanted string, version *common.KubeVersion) bool {
	return chartutil.IsCompatibleRange(wanted, version.String()) || chartutil.IsCompatibleRange(wanted, version.Version)
}

// APIsOf returns what kinds add to a cluster's capabilities.
func APIsOf(served []schema.GroupVersionKind) (apis []string) {
	for _, kind := range served {
		apis = append(apis, kind.GroupVersion().String(), kind.GroupVersion().String()+"/"+kind.Kind)
	}
	return apis
}
