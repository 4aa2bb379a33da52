package sos

import (
	"errors"
	"math/big"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// environment is the paper's ρ: a value for each variable, nil being undef.
type environment []*big.Int

var errFault = errors.New("fault")

// eval is the paper's ⟦expr⟧ρ. As the reference, it shares no arithmetic with the machine.
func (env environment) eval(e *ir.Expr) (*big.Int, error) {
	if e.Op == ir.Const {
		return e.Value.Big(), nil
	}
	if e.Op == ir.Load {
		if env[e.Var] == nil {
			return nil, errFault
		}
		return env[e.Var], nil
	}
	x, err := env.eval(e.X)
	switch {
	case err != nil:
		return nil, err
	case e.Op == ir.Neg:
		return new(big.Int).Neg(x), nil
	case e.Op == ir.Not:
		return truth(x.Sign() == 0), nil
	case e.Op == ir.And && x.Sign() == 0, e.Op == ir.Or && x.Sign() != 0:
		return truth(e.Op == ir.Or), nil
	}
	y, err := env.eval(e.Y)
	if err != nil {
		return nil, err
	}
	return apply(e.Op, x, y)
}

func apply(op ir.Op, x, y *big.Int) (*big.Int, error) {
	z := new(big.Int)
	switch {
	case op == ir.And, op == ir.Or:
		return truth(y.Sign() != 0), nil
	case op.Compares():
		return truth(op.Holds(x.Cmp(y))), nil
	case op == ir.Add:
		z.Add(x, y)
	case op == ir.Sub:
		z.Sub(x, y)
	case op == ir.Mul:
		z.Mul(x, y)
	case y.Sign() == 0:
		return nil, errFault
	case op == ir.Div:
		z.Quo(x, y)
	default:
		z.Rem(x, y)
	}
	if z.BitLen() > arith.MaxBits {
		return nil, errStuck
	}
	return z, nil
}

func truth(b bool) *big.Int {
	if b {
		return big.NewInt(1)
	}
	return new(big.Int)
}
