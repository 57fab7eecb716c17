package main

func Example() {
	main()
	// Output: [{north 7} {south 5}]
}
