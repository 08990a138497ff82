package main

func Example() {
	main()
	// Output:
	// value against heuristic: +0.160 (+0.116 to +0.217), better
	// value against greedy: +0.340 (+0.276 to +0.409), better
	// heuristic against greedy: +0.180 (+0.107 to +0.254), better
}
