package gitaction

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/internal/approval"
	"kazma/gitread"
)

// Push pushes one branch, to where `git push` would. If the branch has no upstream, it sets one.
type Push struct {
	// Remote and Branch may be empty, for git's choice and the current branch.
	Remote, Branch string
	// Force replaces the remote's branch, but only while that is at Lease. Take Lease from the plan that the
	// user saw. If it is empty, it is where the remote's branch was at the last fetch.
	Force bool
	Lease string
}

// Name implements Action.
func (Push) Name() string { return "git_push" }

const branchPrefix = "refs/heads/"

// push is where one branch goes, worked out from git's settings as git-push(1) describes.
type push struct {
	settings gitread.Settings
	branch   gitread.Branch
	remote   gitread.Remote
	// toOwnRemote says that the remote is the one that the branch pulls from.
	toOwnRemote bool
	// destination is the full name of the ref on the remote.
	destination string
	setUpstream bool
}

func (a Push) plan(ctx context.Context, r Repository) (Plan, error) {
	branches, err := r.Branches(ctx)
	if err != nil {
		return Plan{}, err
	}
	name := cmp.Or(a.Branch, r.Status.Branch)
	at := slices.IndexFunc(branches, func(b gitread.Branch) bool { return !b.Remote && b.Name == name })
	if at < 0 {
		return Plan{}, fmt.Errorf("there is no branch %q with a commit to push; commit on a branch first, or name one", name)
	}
	p := &push{settings: r.Settings, branch: branches[at]}
	if err := p.chooseRemote(ctx, r.Repo, a.Remote); err != nil {
		return Plan{}, err
	}
	if err := p.chooseDestination(a.Branch != "", name == r.Status.Branch); err != nil {
		return Plan{}, err
	}
	target := p.remote.Name + "/" + strings.TrimPrefix(p.destination, branchPrefix)
	var fetched string
	if at := slices.IndexFunc(branches, func(b gitread.Branch) bool { return b.Remote && b.Name == target }); at >= 0 {
		fetched = branches[at].ID
	}
	if fetched == p.branch.ID && !p.setUpstream && !p.settings.Enabled("push.followtags") {
		return Plan{}, fmt.Errorf("%s is up to date; there is nothing to push", target)
	}
	plan := Plan{Summary: fmt.Sprintf("Push %s to %s", name, p.remote.Name), Lease: cmp.Or(a.Lease, fetched)}
	plan.Command, err = p.command(ctx, r)
	if err != nil || plan.Lease == "" {
		return plan, err
	}
	dropped, err := r.Summaries(ctx, gitread.CommitSet{Tip: plan.Lease, Without: []string{p.branch.ID}}, mostListed+1)
	if len(dropped) > 0 {
		plan.Warnings = []string{fmt.Sprintf("%s has commits that %s does not, and that a forced push removes there:\n%s", target, name, List(dropped, "\n"))}
	}
	if a.Force {
		plan.Summary = fmt.Sprintf("Force-push %s to %s, which was at %.12s", name, p.remote.Name, plan.Lease)
		plan.Command.Steps[0] = slices.Insert(plan.Command.Steps[0], 1, "--force-with-lease="+p.destination+":"+plan.Lease)
	}
	return plan, err
}

func (p *push) branchSetting(variable string) string {
	return p.settings.Get("branch." + p.branch.Name + "." + variable)
}

func (p *push) chooseRemote(ctx context.Context, repo *gitread.Repo, named string) error {
	remotes, err := repo.Remotes(ctx)
	if err != nil {
		return err
	}
	own := cmp.Or(p.branchSetting("remote"), "origin")
	if len(remotes) == 1 {
		own = cmp.Or(p.branchSetting("remote"), remotes[0].Name)
	}
	wanted := cmp.Or(named, p.branchSetting("pushremote"), p.settings.Get("remote.pushdefault"), own)
	var names []string
	for _, remote := range remotes {
		if remote.Name == wanted {
			p.remote = remote
			p.toOwnRemote = wanted == own
			return nil
		}
		names = append(names, remote.Name)
	}
	return fmt.Errorf("there is no remote %s (the repository has: %s); name one, or add it with `git remote add`", wanted, cmp.Or(strings.Join(names, ", "), "none"))
}

// chooseDestination follows `git push REMOTE BRANCH` if the branch was named, and
// else `git push`. Where that would only ask for an upstream to be set, it sets one.
func (p *push) chooseDestination(named, current bool) error {
	ref := branchPrefix + p.branch.Name
	upstream := p.branchSetting("merge")
	refspecs := p.settings.All("remote." + p.remote.Name + ".push")
	for _, refspec := range refspecs {
		destination, matches := mapRef(refspec, ref, current && !named)
		if matches {
			p.destination = destination
			return nil
		}
	}
	mode := strings.ToLower(cmp.Or(p.settings.Get("push.default"), "simple"))
	toUpstream := mode == "upstream" || mode == "tracking"
	needsUpstream := p.toOwnRemote && (toUpstream || mode == "simple")
	p.destination = ref
	p.setUpstream = upstream == "" && (needsUpstream || !named && p.settings.Enabled("push.autosetupremote"))
	if toUpstream && upstream != "" && (named || p.toOwnRemote) {
		p.destination = upstream
	}

	var reason string
	switch {
	case named:
	case len(refspecs) > 0:
		reason = "remote." + p.remote.Name + ".push does not list it"
	case mode == "nothing":
		reason = "push.default is nothing"
	case toUpstream && !p.toOwnRemote:
		reason = "push.default is upstream, and its upstream is not on " + p.remote.Name
	case mode == "simple" && p.toOwnRemote && upstream != "" && upstream != ref:
		reason = "its upstream has another name, " + strings.TrimPrefix(upstream, branchPrefix)
	}
	if reason != "" {
		return fmt.Errorf("git would not push %s, since %s; name the branch to push it under its own name, or change that with `git config`", p.branch.Name, reason)
	}
	return nil
}

// mapRef returns where a refspec sends a branch, and whether it does. A leading "+" is ignored: only Push.Force forces.
func mapRef(refspec, ref string, isHead bool) (destination string, matches bool) {
	source, destination, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	if prefix, suffix, wild := strings.Cut(source, "*"); wild {
		rest, starts := strings.CutPrefix(ref, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		return cmp.Or(strings.Replace(destination, "*", middle, 1), ref), starts && ends
	}
	if destination != "" && !strings.HasPrefix(destination, "refs/") {
		destination = branchPrefix + destination
	}
	matching := source == "" && destination == ""
	return cmp.Or(destination, ref), matching || source == ref || branchPrefix+source == ref || source == "HEAD" && isHead
}

// command spells the push out, so that no setting can add other branches or force it.
func (p *push) command(ctx context.Context, r Repository) (approval.Command, error) {
	name, remote := p.branch.Name, p.remote.Name
	ref := branchPrefix + name
	commits, err := r.read(ctx, "log", "--sparse", "--format=%h %s", ref, "--not", "--remotes="+remote, "--")
	if err != nil {
		return approval.Command{}, err
	}
	step := []string{"push"}
	if p.setUpstream {
		step = append(step, "--set-upstream")
	}
	url := cmp.Or(p.remote.PushURL, p.remote.URL)
	command := approval.Command{
		Steps:   [][]string{append(step, "--", remote, ref+":"+p.destination)},
		Notes:   []string{fmt.Sprintf("Pushes %s to %s on %s (%s). A push cannot be undone.", name, strings.TrimPrefix(p.destination, branchPrefix), remote, url)},
		Preview: "Commits that " + remote + " is not known to have:\n" + cmp.Or(commits, "none"),
		Preconditions: []approval.Precondition{
			{What: "The branch " + name, Git: []string{"rev-parse", ref}},
			{What: "The remote", Git: []string{"remote", "-v"}},
			{What: "What git pushes along", Settings: []string{"push.followtags", "push.recursesubmodules", "submodule.recurse"}},
		},
	}
	if p.settings.Enabled("push.followtags") {
		listing := []string{"tag", "--merged", ref}
		tags, err := r.read(ctx, listing...)
		if err != nil {
			return approval.Command{}, err
		}
		command.Preview += "\n\nBy push.followTags, those of these tags that are annotated and missing there go too:\n" + cmp.Or(tags, "none")
		command.Preconditions = append(command.Preconditions, approval.Precondition{What: "A tag", Git: listing})
	}
	recursion := p.settings.Get("push.recursesubmodules")
	if recursion == "on-demand" || recursion == "only" || recursion == "" && p.settings.Enabled("submodule.recurse") {
		command.Notes = append(command.Notes, "By your git settings, the commits of submodules that it refers to are pushed too.")
	}
	if path := strings.TrimPrefix(url, "file://"); filepath.IsAbs(path) {
		command.Writable = []string{path}
	} else if strings.HasPrefix(path, ".") {
		command.Writable = []string{filepath.Join(r.Top(), path)}
	}
	return command, nil
}
