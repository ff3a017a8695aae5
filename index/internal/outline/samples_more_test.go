package outline

func moreSamples() []sample {
	return []sample{
		{"wrapped.tsx", `export function Form() {
  const pick = useCallback((v) => {}, []);
  const total = useMemo(() => 1, []);
  const names = items.map((i) => i.name);
}
class Box {
  private saveSoon = _.debounce(() => {}, 50);
}
exports.create = catchAsync(async (req) => {});
Till.prototype.open = opener;
Till.prototype.owner = null;
`, "function Form, function Form.pick, class Box, method Box.saveSoon, function create, method Till.open"},
		{"macro.rs", "pin_project! {\n    pub struct Body { a: u8 }\n}\nlazy_static! {\n    static ref ALL: u8 = 1;\n}\ncfg_rt! {\n    pub fn spawn() {}\n}\n",
			"struct Body, variable ALL, function spawn"},
		{"generic.kt", "fun<T> firstOf(x: T) = x\nfun java.io.File.shred() = 1\n", "function firstOf, function File.shred"},
		{"bin/deploy", "#!/usr/bin/env -S python3.12 -u\ndef main(): pass\n", "function main"},
		{"a.vue", "<template><p>function no() {}</p></template>\n<!-- <script>function old() {}</script> -->\n" +
			"<script setup lang=\"ts\" generic=\"T extends A<B>\">\nfunction reset(): void {}\n</script>\n", "function reset"},
		{"a.svelte", "<script>\n  function reset() {}\n</script>\n<p/>\n", "function reset"},
		{"a.astro", "---\nfunction load() {}\n---\n<p/>\n<script>function wake() {}</script>\n", "function load, function wake"},
		{"a.dart", `const maxLines = 3;
typedef Visit = void Function(int);
abstract class Cart extends Base with Priced {
  Cart(this.n);
  final void Function(int) onTap;
  int get total => 1;
  @override
  Future<void> pay({int tip = 0}) async {
    const local = 1;
    send('}');
  }
}
mixin Priced on Base {
  int price() => 1;
}
void main() {}
`, "constant maxLines, type Visit, class Cart, method Cart.Cart, method Cart.total, method Cart.pay, trait Priced, method Priced.price, function main"},
		{"a.scala", "sealed trait Priced\nfinal case class Cart(n: Int) {\n  private[shop] def total: Int = {\n    val local = 1\n  }\n  def ::(o: Cart) = o\n}\nobject Shop:\n  val max = 1\n",
			"trait Priced, class Cart, method Cart.total, method Cart.::, class Shop, variable Shop.max"},
		{"a.ex", "defmodule Shop.Cart do\n  @doc \"\"\"\n  def comment do\n  \"\"\"\n  @type t :: map\n  def empty?([]), do: true\n  def empty?(_), do: false\n  defmacro check(x), do: x\nend\n",
			"module Shop.Cart, type Cart.t, function Cart.empty?, macro Cart.check"},
		{"a.zig", "const std = @import(\"std\");\npub const max = 3;\npub const Cart = struct {\n    pub fn total() u8 {\n        const local = 1;\n    }\n};\ntest \"a\" {\n    const x = 1;\n}\n",
			"constant max, struct Cart, method Cart.total"},
		{"a.hs", `module Shop.Cart where
import Data.List
{-
old :: Int
-}
data Cart
  = Empty
  | Full
    { count :: Int
    , owner :: String }
class Eq a => Priced a where
  price :: a -> Int
instance Priced Cart where
  price _ = 0
total :: Cart -> Int
total Empty = local
  where
    local = 1
(<|>) :: Cart -> Cart
bare x = x
`, "module Shop.Cart, type Cart, constant Cart.Empty, constant Cart.Full, variable Cart.count, variable Cart.owner, trait Priced, method Priced.price, function total, function <|>, function bare"},
		{"a.ml", "type 'a cart = 'a list\nand line = int\nmodule Tax = struct\n  let rec rate x =\n    let local = 1 in\n    x\nend\nlet () =\n  let inner = 1 in ()\n",
			"type cart, type line, module Tax, function Tax.rate"},
		{"a.m", "static int twice(int n) { return n; }\n@implementation Cart (Tax)\n- (void)pay:(int)tip with:(id)card {\n    log(@\"\\\"{\");\n}\n+ (instancetype)empty { return nil; }\n@end\nvoid after(void) {}\n",
			"function twice, class Cart, method Cart.pay, method Cart.empty, function after"},
		{"objc.h", "#import <a.h>\n@protocol Priced <NSObject>\n- (int)price;\n@end\n", "interface Priced, method Priced.price"},
		{"a.R", "limit <- 3\ncart.total <- function(x) {\n  local <- 1\n}\nCart <- R6::R6Class(\"Cart\", public = list(\n  pay = function() 1\n))\n",
			"variable limit, function cart.total, class Cart, method Cart.pay"},
		{"a.pm", "package Shop::Cart;\nuse constant MAX => 3;\n=head1 Use\nsub comment {}\n=cut\nsub total {\n}\n__END__\nsub after {}\n",
			"module Shop.Cart, constant Cart.MAX, function Cart.total"},
		{"a.ps1", "<#\nfunction Old {}\n#>\nFunction global:Get-Cart($n) {\n}\nclass Cart {\n    [int] Total() { return 1 }\n}\n", "function Get-Cart, class Cart, method Cart.Total"},
		{"a.proto", "message Cart {\n  enum State { A = 0; }\n  int32 n = 1;\n}\nservice Shop {\n  rpc Pay(Cart) returns (Cart);\n}\n",
			"struct Cart, enum Cart.State, interface Shop, method Shop.Pay"},
		{"a.tf", "variable \"region\" {\n  default = 1\n}\nlocals {\n  tags = {\n    team = 1\n  }\n}\nresource \"aws_s3_bucket\" \"logs\" {\n  bucket = 1\n}\nmodule \"net\" {\n}\n",
			"variable region, constant tags, struct aws_s3_bucket.logs, module net"},
		{"a.graphql", "\"\"\"\ntype Comment\n\"\"\"\ntype Query {\n  cart(\n    id: ID\n  ): Cart\n}\nunion Any = A | B\nquery Carts {\n  cart(id: 1) { n }\n}\n",
			"type Query, variable Query.cart, type Any, function Carts"},
	}
}
