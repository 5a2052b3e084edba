package money

import "strings"

// The codes of ISO 4217, by the digits of their minor unit. They are kept here
// because the locale data forgets a currency when it is withdrawn. Stored amounts
// depend on these lists: a code never leaves them, and its digits never change.
var (
	currentCodes = map[uint8]string{
		0: `BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF`,
		2: `AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF CHE
			CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD
			HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK
			MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD
			RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH
			USD USN UYU UZS VED VES WST XAD XCD XCG YER ZAR ZMW ZWG`,
		3: `BHD IQD JOD KWD LYD OMR TND`,
		4: `CLF UYW`,
	}

	// ISO's list of withdrawn codes gives no digits. These are those of
	// java.util.Currency, which keeps ISO's last, and 2 for a code that it lacks.
	withdrawnCodes = map[uint8]string{
		0: `ADP BEF BYB BYR ESP GRD ITL LUF MGF PTE ROL TPE TRL`,
		2: `AFA ALK ANG AOK AON AOR ARA ARP ARY ATS AYM AZM BAD BEC BEL BGJ BGK BGL BGN BOP BRB BRC BRE BRN BRR
			BUK CHC CSD CSJ CSK CUC CYP DDM DEM ECS ECV EEK ESA ESB FIM FRF GEK GHC GHP GNE GNS GQE GWE GWP HRD
			HRK IEP ILP ILR ISJ LAJ LSM LTL LTT LUC LUL LVL LVR MLF MRO MTL MTP MVQ MXP MZE MZM NIC NLG PEH PEI
			PES PLZ RHD ROK RUR SDD SDP SIT SKK SLL SRG STD SUR TJR TMM UAK UGS UGW USS UYN UYP VEB VEF VNC XEU
			YDD YUD YUM YUN ZAL ZMK ZRN ZRZ ZWC ZWD ZWL ZWN ZWR`,
	}
)

// currencies has every Currency by its code.
var currencies = func() map[string]Currency {
	all := map[string]Currency{}
	for _, list := range []map[uint8]string{currentCodes, withdrawnCodes} {
		for digits, codes := range list {
			for code := range strings.FieldsSeq(codes) {
				all[code] = Currency{code, digits}
			}
		}
	}
	return all
}()
