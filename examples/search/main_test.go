package main

func Example() {
	main()
	// Output:
	// lookahead won 196 of 200
}
