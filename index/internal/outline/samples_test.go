package outline

// sample is a file and its definitions, each as "kind container.name". One
// that starts with + is found only by a parser, and not by patterns.
type sample struct{ path, text, want string }

func samples() []sample { return append(firstSamples(), moreSamples()...) }

func firstSamples() []sample {
	return []sample{
		{"a.go", `package p
const Max = 1
var a, _ = 1, 2
type Server[T any] struct{ f int }
type Reader interface{ Read() error }
type ID = int
// func Comment() {}
func (s *Server[T]) Serve() { var local int }
func New() {}
`, "constant Max, variable a, struct Server, interface Reader, method Reader.Read, type ID, method Server.Serve, function New"},
		{"a.py", `MAX = 10
class Cart(Base):
    """
    def comment(): pass
    """
    @property
    async def total(self):
        local = 1
        def inner(): pass
double = lambda x: x * 2
`, "constant MAX, class Cart, method Cart.total, function total.inner, function double"},
		{"a.js", `export const MAX = 1;
export default class Cart {
  #secret() { return 1; }
  static async total(a) {
    if (a) { const local = 1; }
  }
}
/* function comment() {} */
function* walk() {}
const add = async (a, b) => a + b;
Cart.prototype.clear = function () {};
`, "constant MAX, class Cart, method Cart.secret, method Cart.total, function walk, function add, method Cart.clear"},
		{"a.ts", `export interface Shape {
  area(): number;
}
export type ID<T> = T | null;
export enum Kind { A }
export abstract class Base {
  private run<T>(a: T): void {}
}
export function plain(a: number): void {}
namespace Inner {}
`, "interface Shape, method Shape.area, type ID, enum Kind, class Base, method Base.run, function plain, module Inner"},
		{"a.tsx", `export const Button = (p: Props) => <b>{p.text}</b>;
function Page() { return <Button text="x" />; }
`, "function Button, function Page"},
		{"a.rs", `pub const MAX: u8 = 1;
pub struct Cart<T>(T);
enum Kind {
    Small,
}
pub trait Priced {
    fn price(&self) -> u8;
}
impl<T> Priced for Cart<T> {
    fn price(&self) -> u8 { 1 }
}
macro_rules! twice { () => {} }
pub(crate) async fn run() {}
`, "constant MAX, struct Cart, enum Kind, +constant Kind.Small, trait Priced, method Priced.price, method Cart.price, macro twice, function run"},
		{"A.java", `package p;
public class Cart<T> extends Base {
    Cart() { if (x) { call(); } }
    @Override
    public <U> List<U> total(int a) throws E { return null; }
    interface Priced { int price(); }
    record Line(int n) {}
}
`, "class Cart, method Cart.Cart, method Cart.total, interface Cart.Priced, method Priced.price, class Cart.Line"},
		{"a.c", `#define MAX 1
struct node { int n; };
typedef int (*visit)(struct node *);
int count(void);
static char *
name_of(struct node *n)
{
	if (n) { count(); }
}
`, "macro MAX, struct node, type visit, prototype count, function name_of"},
		{"a.cpp", `namespace shop {
template <class T> class Cart : public Base {
public:
    ~Cart() {}
    bool operator==(const Cart &o) const { return true; }
    int total();
};
using Id = int;
}
int Cart<int>::total() { return 1; }
`, "module shop, class shop.Cart, method Cart.~Cart, method Cart.operator==, prototype Cart.total, type shop.Id, method Cart.total"},
		{"A.cs", `namespace Shop {
public class Cart : IPriced {
    ~Cart() {}
    public int Count { get; set; }
    [Pure]
    public async Task<int> Total(int a) { return a; }
    public static bool operator ==(Cart a, Cart b) { return true; }
}
interface IPriced { int Price(); }
}
`, "module Shop, class Shop.Cart, method Cart.~Cart, +variable Cart.Count, method Cart.Total, method Cart.operator==, interface Shop.IPriced, method IPriced.Price"},
		{"a.rb", `module Shop
  MAX = 1
  class Cart < Base
    attr_reader :lines, :owner
    def self.build; end
    def empty?
      true
    end
    alias_method :blank?, :empty?
  end
end
`, "module Shop, constant Shop.MAX, class Shop.Cart, method Cart.lines, +method Cart.owner, method Cart.build, method Cart.empty?, method Cart.blank?"},
		{"a.php", `<?php
use Other\Thing;
final class Cart {
    const MAX = 1;
    public static function total(int $a): int { return $a; }
}
trait Priced {}
function helper() {}
`, "class Cart, constant Cart.MAX, method Cart.total, trait Priced, function helper"},
		{"a.sh", "#!/bin/sh\n# skip() {}\nbuild-all() {\n  make\n}\nfunction clean {\n  :\n}\n", "function build-all, function clean"},
		{"a.kt", "data class Cart(val n: Int) {\n    suspend fun total(): Int {\n        val local = 1\n    }\n}\nfun String.shout() = 1\nobject Shop\n",
			"class Cart, method Cart.total, function String.shout, class Shop"},
		{"a.swift", "public struct Cart {\n    init() {}\n}\nextension Cart {\n    mutating func clear() {}\n}\nprotocol Priced {}\n",
			"struct Cart, method Cart.init, method Cart.clear, interface Priced"},
		{"a.lua", "--[[\nfunction comment() end\n]]\nlocal function helper() end\nfunction Cart:total() end\nM.run = function() end\n",
			"function helper, function Cart.total, function M.run"},
		{"a.sql", "CREATE TABLE IF NOT EXISTS shop.\"carts\" (id int);\ncreate or replace function total() returns int;\n", "table shop.carts, function total"},
		{"a.md", "---\ntitle: x\n---\n# Guide\n```sh\n# comment\n```\n## Install ##\nUsage\n-----\n", "heading Guide, heading Guide.Install, heading Guide.Usage"},
	}
}
