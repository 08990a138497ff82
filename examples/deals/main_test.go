package main

func Example() {
	main()
	// Output:
	// shuffled: won 43 of 200
	// low-kings: won 197 of 200
}
