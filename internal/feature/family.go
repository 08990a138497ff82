package feature

// A Family is a table of features, with a dimension for each quantity that it combines. Each is
// declared beside the code that fills it, by the sizes of its dimensions.
type Family struct {
	first int // the index of its first feature
	size  [5]int
}

// Declare returns a family, which has no place among the features until it is given to [Number].
func Declare(sizes ...int) Family {
	f := Family{size: [...]int{1, 1, 1, 1, 1}}
	copy(f.size[:], sizes)
	return f
}

// Number gives the families their places, one after another, and returns the number of features.
// That fixes each feature's row in a model.
func Number(families ...*Family) (count int) {
	for _, f := range families {
		f.first = count
		count += f.size[0] * f.size[1] * f.size[2] * f.size[3] * f.size[4]
	}
	return count
}

// At1 returns a feature of a family with one dimension.
func (f *Family) At1(a int) int { return f.first + a }

// At2 returns a feature of a family with two dimensions.
func (f *Family) At2(a, b int) int { return f.first + a*f.size[1] + b }

// At3 returns a feature of a family with three dimensions.
func (f *Family) At3(a, b, c int) int { return f.first + (a*f.size[1]+b)*f.size[2] + c }

// At4 returns a feature of a family with four dimensions.
func (f *Family) At4(a, b, c, d int) int {
	return f.first + ((a*f.size[1]+b)*f.size[2]+c)*f.size[3] + d
}

// At5 returns a feature of a family with five dimensions.
func (f *Family) At5(a, b, c, d, e int) int {
	return f.first + (((a*f.size[1]+b)*f.size[2]+c)*f.size[3]+d)*f.size[4] + e
}
