package main

func Example() {
	main()
	// Output:
	// lookahead won 195 of 200
}
