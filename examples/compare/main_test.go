package main

func Example() {
	main()
	// Output:
	// value against heuristic: +0.150 (+0.104 to +0.207), better
	// value against greedy: +0.330 (+0.266 to +0.399), better
	// heuristic against greedy: +0.180 (+0.107 to +0.254), better
}
