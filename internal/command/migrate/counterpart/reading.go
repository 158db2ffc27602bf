package counterpart

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	core "k8s.io/api/core/v1"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A route is the way into an object that some steps behind a typed resource take.
type route struct {
	used  int
	steps []string
	path  tree.Path
	// last is the field at its end, and argument what stood for it.
	last     field
	argument argument
	// given is that argument's value, if plain blocks lead to it.
	given *source.Expr
	// hasKey means that it goes on to one key of a map.
	hasKey bool
}

// routeOf follows steps as far as they name fields. The body may be nil.
func routeOf(goType reflect.Type, body *source.Body, steps []source.Step) (r route, ok bool) {
	for r.used < len(steps) && goType != nil {
		r.argument = argument{goType, steps[r.used].Name}
		blocks := body.All(r.argument.name)
		if r.used++; slices.Contains(wrappers, r.argument) {
			body = r.pick(field{goType: goType}, blocks, steps)
			continue
		}
		if r.last, ok = fieldOf(goType, r.argument.name); !ok {
			return r, false
		}
		r.steps, r.path = append(r.steps, "."+r.last.key), r.path.Child(tree.Key(r.last.key))
		if r.given, goType = body.Value(r.argument.name), nil; r.last.isBlock() {
			goType, body = r.last.element(), r.pick(r.last, blocks, steps)
		}
	}
	if ok && r.last.goType.Kind() == reflect.Map && r.used < len(steps) && !steps[r.used].IsSplat {
		r.steps, r.hasKey = append(r.steps, steps[r.used].Text()), true
		if key := steps[r.used].Name; key != "" {
			r.path = r.path.Child(tree.Key(key))
		}
		r.used++
	}
	return r, ok
}

// pick takes the index behind a block's name, which only a list keeps. It returns the body of that block, if it is a plain one.
func (r *route) pick(f field, blocks []*source.Entry, steps []source.Step) *source.Body {
	index := 0
	if r.used < len(steps) && steps[r.used].Name == "" {
		step := steps[r.used]
		r.used++
		number, err := strconv.Atoi(strings.Trim(step.Text(), ".[] "))
		if f.isList() || step.IsSplat {
			r.steps = append(r.steps, step.Text())
		}
		if index = number; err != nil {
			index = len(blocks)
		}
		if f.isList() && err != nil {
			r.path = r.path.Child(tree.Every{})
		} else if f.isList() {
			r.path = r.path.Child(tree.Index(index))
		}
	}
	if index >= len(blocks) || slices.ContainsFunc(blocks, func(block *source.Entry) bool { return block.ForEach != nil }) {
		return nil
	}
	return blocks[index].Body
}

func (t typed) read(steps []source.Step) (reading, bool) {
	if steps[0].Name == "id" {
		return t.readID()
	}
	r, ok := routeOf(typeOf(t.ref), t.body, steps)
	isResource := t.body != nil
	switch {
	case !ok, r.last.isMode(), isResource && slices.Contains([]string{"resourceVersion", "generation"}, r.last.key):
		return reading{}, false
	case r.last.isBlock():
		return readAddresses(r)
	case t.ref.Kind == "Secret" && len(r.path) <= 2 && r.last.goType.Kind() == reflect.Map && r.argument.owner != metadataType:
		return t.readSecret(r)
	case r.given != nil && !t.ignores(r.path) && (kinds.IsFreeText(t.ref.GroupKind(), r.path) || r.last.key == "labels"):
		return readConfigured(r), true
	}
	// To list more than the one field may print free text that nothing reads. These two kinds have none in their spec.
	mayListMore := t.ref.Kind == "Service" || t.ref.Kind == "Ingress"
	isListed := isResource && (kinds.IsFreeText(t.ref.GroupKind(), r.path) || r.mayLackKey() && !mayListMore)
	read := readField(r, isListed)
	read.steps, read.isHidden = append([]string{".object"}, read.steps...), isListed || kinds.Status.Covers(r.path)
	return read, true
}

// ignores reports whether ignore_changes covers a part of a field. The manifest then has no sure value for it.
func (t typed) ignores(path tree.Path) bool {
	list := t.body.Block("lifecycle").Value("ignore_changes")
	if list == nil {
		return false
	}
	return slices.ContainsFunc(ignoredIn(list), func(steps []source.Step) bool {
		r, ok := routeOf(typeOf(t.ref), t.body, steps)
		return !ok && steps[0].Name == "all" || ok && r.path.Overlaps(path)
	})
}

func (t typed) readID() (reading, bool) {
	if !t.isNamespaced() {
		return readAs(1, ".object.metadata.name")
	}
	return reading{used: 1, steps: []string{".object.metadata"}, wrap: func(metadata string) string {
		return `"${` + metadata + `.namespace}/${` + metadata + `.name}"`
	}}, true
}

// readAddresses reads the list of a load balancer's addresses. No other block can be read whole, since its keys would change.
func readAddresses(r route) (reading, bool) {
	_, isWholeList := r.path[len(r.path)-1].(tree.Key)
	return reading{
		used: r.used, steps: append([]string{".object"}, r.steps...), field: r.path, isHidden: true,
		wrap: around("[for entry in try(", `[*], []) : { hostname = lookup(entry, "hostname", ""), ip = lookup(entry, "ip", "") }]`),
	}, isWholeList && slices.Equal(r.path, tree.At("status", "loadBalancer", "ingress"))
}

// readConfigured reads from the manifest. There, free text keeps Terraform's marks, so that no plan prints a secret,
// and labels lack those that the cluster adds, which the old provider hid too.
func readConfigured(r route) reading {
	read := reading{used: r.used, steps: append([]string{".manifest"}, r.steps...)}
	isWholeMap := r.last.goType.Kind() == reflect.Map && !r.hasKey
	switch isPlain := surely(r.given, isText) && !r.given.Spells(cty.Value.IsNull); {
	case r.last.isList() || isPlain && !isWholeMap:
	case !isWholeMap:
		read.wrap = around("tostring(", ")")
	case isPlain: // An object in the place of a map would be a change to an output, or to triggers_replace.
		read.wrap = around("tomap(", ")")
	case mayBeNull(r.given):
		read.wrap = around("try(tomap({ for key, value in ", " : key => tostring(value) if value != null }), null)")
	default:
		read.wrap = around("tomap({ for key, value in ", " : key => tostring(value) if value != null })")
	}
	return read
}

func (t typed) readSecret(r route) (reading, bool) {
	read := reading{used: r.used, steps: append([]string{".sensitive_object.data"}, r.steps[1:]...), field: secretData}
	switch {
	case !r.hasKey && t.body.Get("binary_data") != nil, !r.hasKey && r.argument.name == "binary_data":
		return reading{}, false // The two are one field here.
	case r.argument.name == "binary_data":
	case r.hasKey:
		read.wrap = around("base64decode(", ")")
	case r.given.Object() != nil && len(r.given.Object().Entries) > 0:
		read.wrap = around("tomap({ for key, value in ", " : key => base64decode(value) })")
	default: // A Secret without keys has no data.
		read.wrap = around("tomap({ for key, value in try(coalesce(", "), {}) : key => base64decode(value) })")
	}
	return read, true
}

// ignore also leaves the field to others. Otherwise the first apply would send the configured value, which state lacks.
func (t typed) ignore(d *draft, steps []source.Step) string {
	name := steps[0].Name
	r, ok := routeOf(typeOf(t.ref), t.body, steps)
	switch {
	case name == "all": // That would also ignore the arguments that the migration adds.
		return "manifest"
	case slices.Contains(notFields, name):
		return ""
	case !ok:
		d.fail(d.block.Range, "ignore_changes names a part of %s that is no field of the kind %s", name, t.ref.Kind)
		return ""
	case r.argument.owner == reflect.TypeFor[core.Secret]() && r.last.key == "stringData":
		r.steps[0], r.path[0] = ".data", tree.Key("data")
	}
	if slices.Equal(r.path, tree.At("metadata")) {
		d.computed = append(d.computed, kinds.Annotations, tree.At("metadata", "labels"))
	} else if t.body.Get(name) != nil && !alwaysInObject.Cover(r.path) && !kinds.ServerSet.Cover(r.path) {
		d.computed = append(d.computed, r.path)
	}
	if key := len(r.steps) - 1; r.hasKey && strings.HasPrefix(r.steps[key], ".") {
		r.steps[key] = "[" + hcltext.Quote(r.steps[key][1:]) + "]"
	}
	return "manifest" + strings.Join(r.steps, "")
}
