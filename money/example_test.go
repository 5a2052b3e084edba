package money_test

import (
	"fmt"

	"github.com/gnaw-fuzz/gnaw/money"
)

func ExampleAmount_Split() {
	sol, _ := money.ParseCurrency("PEN")
	fmt.Println(money.New(100_00, sol).Split(3))
	// Output: [33.34 PEN 33.33 PEN 33.33 PEN] <nil>
}

func ExampleAmount_Mul() {
	sol, _ := money.ParseCurrency("PEN")
	fmt.Println(money.New(90_00, sol).Mul(125, 100, money.HalfUp))
	// Output: 112.50 PEN <nil>
}

func ExampleFormatter_Format() {
	dollar, _ := money.ParseCurrency("USD")
	f, _ := money.NewFormatter("en-US", money.WithAccounting())
	fmt.Println(f.Format(money.New(-1234_50, dollar)))
	// Output: ($1,234.50)
}

func ExampleFormatter_Parse() {
	euro, _ := money.ParseCurrency("EUR")
	f, _ := money.NewFormatter("de-DE")
	fmt.Println(f.Parse("1.127,54 €", euro))
	_, err := f.Parse("1.5", euro)
	fmt.Println(err)
	// Output:
	// 1127.54 EUR <nil>
	// money: "1.5" at offset 1: misplaced group separator
}
