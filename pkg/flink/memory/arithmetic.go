package memory

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
)

func (m *model) overflow() int64 {
	m.fail(Overflow, m.totalKey(), "the memory sizes add up to more than Flink can count")
	return 0
}

func (m *model) add(sizes ...int64) (sum int64) {
	for _, size := range sizes {
		if size > math.MaxInt64-sum {
			return m.overflow()
		}
		sum += size
	}
	return sum
}

// remainder is what the parts leave of a whole.
func (m *model) remainder(class Class, whole part, parts ...part) int64 {
	var sum int64
	for _, p := range parts {
		sum = m.add(sum, p.size)
	}
	if sum <= whole.size {
		return whole.size - sum
	}
	m.fail(class, m.totalKey(), "%s is less than %s", m.describe(whole), addition(parts))
	return 0
}

// multiply is Flink's MemorySize.multiply: the exact product with the factor's
// shortest decimal, truncated. Floating-point multiplication is a byte off in places.
func (m *model) multiply(size int64, factor float64) int64 {
	if factor == 0 {
		return 0
	}
	digits, exponent := shortestDecimal(factor)
	for ; exponent > 0; exponent-- {
		digits *= 10 // factors stay below 2^24
	}
	high, low := bits.Mul64(uint64(size), digits)
	for exponent < 0 {
		step := min(-exponent, 19)
		divisor := uint64(math.Pow10(step))
		low, _ = bits.Div64(high%divisor, low, divisor)
		high /= divisor
		exponent += step
	}
	if high != 0 || low > math.MaxInt64 {
		return m.overflow()
	}
	return int64(low)
}

// shortestDecimal writes a positive number as digits × 10^exponent.
func shortestDecimal(number float64) (digits uint64, exponent int) {
	var buffer [32]byte
	mantissa, power, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], number, 'e', -1, 64), []byte("e"))
	exponent, _ = strconv.Atoi(string(power))
	for _, c := range mantissa {
		if c != '.' {
			digits = digits*10 + uint64(c-'0')
			exponent--
		}
	}
	return digits, exponent + 1
}
