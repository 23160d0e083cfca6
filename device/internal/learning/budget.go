package learning

// budget is the most that one attempt trains with. The packs are compared on all photos.
type budget struct{ MaxPhotos, MaxThreads int }

func firstBudget(photos int) budget { return budget{min(photos, 160), 3} }

// smaller is for an attempt that ran out of memory. Threads go first, since they cost only time: each holds about
// 20 MB when the objects are small. It reports false if there is nothing left to give up.
func (b budget) smaller() (budget, bool) {
	const enough, least = 40, 20 // photos
	if b.MaxThreads > 1 {
		return budget{max(b.MaxPhotos/2, min(b.MaxPhotos, enough)), 1}, true
	}
	return budget{max(b.MaxPhotos*2/3, least), 1}, b.MaxPhotos > least
}
