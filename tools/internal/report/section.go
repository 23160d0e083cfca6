package report

import (
	"cmp"
	"context"
	"html/template"
	"path/filepath"
	"slices"
	"strings"

	"seelatch/engine/inspect"
	"seelatch/engine/learn"
	"seelatch/tools/internal/eval"
)

const (
	mostPictured    = 3200 // photos with their boxes, shared out among the categories
	mostMistakes    = 6    // of each kind
	shownClusters   = 4
	compositionSide = 72 // pixels
)

// section is what the page shows of one category.
type section struct {
	eval.Category
	Threshold      float64
	Verdict        verdict
	Advice         []string
	Pictured       []card
	Misses, Alarms []card
	Charts         []curveChart
	Compositions   [][]template.URL
}

// subject is a run, seen for one category.
type subject struct {
	Run
	eval.Category
	threshold  float64
	takenFor   tally
	room       int // for pictured photos
	thumbnails thumbnails
}

func (s subject) section(ctx context.Context) (section, error) {
	out := section{Category: s.Category, Threshold: s.threshold, Charts: s.charts()}
	shown, misses, alarms := s.sort()
	covered, err := s.cover(ctx, shown)
	if err != nil {
		return section{}, err
	}
	f := findings{Category: s.Category, training: s.training, covered: covered, takenFor: s.takenFor}
	f.alarmsOnBackground, f.alarmsOn = s.blame(alarms)
	out.Verdict, out.Advice = f.verdict(), f.advice()

	out.Pictured, err = s.cards(ctx, evenly(shown, s.room))
	if err != nil {
		return section{}, err
	}
	out.Misses, err = s.cards(ctx, misses[:min(len(misses), mostMistakes)])
	if err != nil {
		return section{}, err
	}
	out.Alarms, err = s.cards(ctx, alarms[:min(len(alarms), mostMistakes)])
	if err != nil {
		return section{}, err
	}
	out.Compositions, err = s.compositions(ctx)
	return out, err
}

func (s subject) confidence(photo int) float64 { return eval.Best(s.Name, s.results[photo]).Confidence }

// sort returns the photos that show the category, and its mistakes, the worst first.
func (s subject) sort() (shown, misses, alarms []int) {
	for i, p := range s.photos {
		shows, fires := slices.Contains(p.Labels, s.Name), s.confidence(i) >= s.threshold
		if shows {
			shown = append(shown, i)
		}
		if shows && !fires {
			misses = append(misses, i)
		} else if fires && !shows {
			alarms = append(alarms, i)
		}
	}
	slices.SortStableFunc(misses, func(a, b int) int { return cmp.Compare(s.confidence(a), s.confidence(b)) })
	slices.SortStableFunc(alarms, func(a, b int) int { return cmp.Compare(s.confidence(b), s.confidence(a)) })
	return shown, misses, alarms
}

// blame counts the false alarms in background photos, and those in photos of the category that has most of them.
func (s subject) blame(alarms []int) (onBackground int, most tally) {
	counts := map[string]int{}
	for _, i := range alarms {
		if len(s.photos[i].Labels) == 0 {
			onBackground++
		}
		for _, label := range s.photos[i].Labels {
			counts[label]++
			if counts[label] > most.photos {
				most = tally{label, counts[label]}
			}
		}
	}
	return onBackground, most
}

func (s subject) ownBoxes(photo int) []learn.Box {
	return slices.DeleteFunc(slices.Clone(s.boxes[photo]), func(b learn.Box) bool { return b.Category != s.Name })
}

func (s subject) cards(ctx context.Context, photos []int) ([]card, error) {
	cards := make([]card, len(photos))
	for n, i := range photos {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		small, err := s.thumbnails[i]()
		if err != nil {
			return nil, err
		}
		path, best := s.photos[i].Name, eval.Best(s.Name, s.results[i])
		cards[n] = card{
			thumbnail: small, Path: path, Name: filepath.Base(path),
			Boxes: s.ownBoxes(i), Best: best, Fires: best.Confidence >= s.threshold,
		}
		if labels := s.photos[i].Labels; !slices.Contains(labels, s.Name) {
			cards[n].Shows = cmp.Or(strings.Join(labels, ", "), "background")
		}
	}
	return cards, nil
}

func (s subject) compositions(ctx context.Context) (clusters [][]template.URL, err error) {
	photos := slices.Clone(s.photos)
	for i := range photos {
		photos[i].Boxes = s.boxes[i]
	}
	study, err := inspect.NewStudy(ctx, s.pack, s.Name, photos)
	if err != nil {
		return nil, err
	}
	for _, members := range study.Compositions(shownClusters, compositionSide) {
		urls := make([]template.URL, len(members))
		for i, member := range members {
			urls[i], err = embedded(member)
			if err != nil {
				return nil, err
			}
		}
		clusters = append(clusters, urls)
	}
	return clusters, nil
}

// evenly picks up to most of some photos.
func evenly(photos []int, most int) []int {
	picked := make([]int, min(len(photos), most))
	for i := range picked {
		picked[i] = photos[i*len(photos)/len(picked)]
	}
	return picked
}
