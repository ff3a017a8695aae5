package outline

// patternsWithoutGrammar returns the patterns of a language for which Kazma has no grammar in any build.
// A pattern with an empty name defines nothing, but contains the lines indented under it.
func patternsWithoutGrammar(lang language) []pattern {
	switch lang {
	case shell:
		return []pattern{{Function, `function\s+(?P<name>[\w:.-]+)`}, {Function, `(?P<name>[\w:.-]+)\s*\(\s*\)`}}
	case kotlin:
		const modifiers = `(?:@\w+(?:\([^)]*\))?\s+)*(?:(?:public|private|protected|internal|open|abstract|final|override|sealed|data|inner|value|` +
			`annotation|inline|suspend|operator|infix|tailrec|external|actual|expect|companion|const|lateinit)\s+)*`
		return []pattern{
			{Class, modifiers + `(?:fun\s+)?(?P<kind>enum\s+class|class|interface|object|typealias)\s+` + name},
			{Function, modifiers + `fun\b\s*(?:<.*?>\s*)?(?:(?:\w+\.)*(?P<in>\w+)(?:<.*>)?\??\.)?(?:` + name + "|`(?P<name>[^`]+)`" + `)\s*\(`},
			{Variable, modifiers + `(?:val|var)\s+` + name + `.*[^,]$`},
		}
	case swift:
		const modifiers = `(?:@\w+(?:\([^)]*\))?\s+)*(?:(?:public|private|fileprivate|internal|package|open|final|static|class|override|mutating|` +
			`nonisolated|convenience|required|indirect|lazy|weak)(?:\(set\))?\s+)*`
		return []pattern{
			{Function, modifiers + `(?P<kind>func|let|var)\s+` + name},
			{Function, modifiers + `(?P<name>init|deinit|subscript)\b[?!]?\s*[(<{]`},
			{Class, modifiers + `(?P<kind>class|actor|struct|enum|protocol|typealias|extension)\s+` + name},
		}
	case lua:
		const owned = `(?:(?P<in>\w+)[.:])*(?P<name>\w+)`
		return []pattern{{Function, `(?:local\s+)?function\s+` + owned}, {Function, `(?:local\s+)?` + owned + `\s*=\s*function\b`}}
	case sql:
		const quoted = "[\"`\\[]?"
		return []pattern{{Table, `(?i)create\s+(?:or\s+(?:replace|alter)\s+)?(?:(?:temp|temporary|unique|materialized|virtual|unlogged)\s+)*` +
			`(?P<kind>table|view|index|function|procedure|trigger|type)\s+(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?` +
			`(?:` + quoted + `(?P<in>\w+)\W?\.)?` + quoted + name}}
	case dart: // its functions are found by their braces
		return []pattern{
			{Class, `(?:(?:abstract|base|final|interface|sealed|mixin)\s+)*(?P<kind>class)\s+` + name},
			{Type, `extension\s+type\s+(?:const\s+)?` + name},
			{Class, `(?:base\s+)?(?P<kind>mixin|enum)\s+` + name},
			{Class, `extension\s+` + name + `(?:<.*>)?\s+on\b`},
			{Type, `typedef\s+` + name + `(?:<.*>)?\s*=`},
			{Function, `(?:[\w<>?,() ]+\s)?get\s+` + name + `\s*(?:=>|\{|;|async)`},
			{Constant, `(?:static\s+)?const\s+(?:[\w<>?, ]+\s)?` + name + `\s*=[^>]`},
			{Function, `(?P<name>).*(?:\)\s*(?:async\*?\s*)?\{|\w\(\{?)$`},
		}
	case scala:
		const modifiers = `(?:@\w+(?:\([^)]*\))?\s+)*(?:(?:(?:private|protected)(?:\[\w+\])?|final|sealed|abstract|implicit|lazy|override|case|package|` +
			`inline|opaque|open|transparent|infix)\s+)*`
		return []pattern{
			{Class, modifiers + `(?P<kind>class|object|trait|enum|type|val|var)\s+` + name},
			{Function, modifiers + `def\s+(?:` + name + `|(?P<name>[-+*/%<>=!&|^~:?]+)|` + "`(?P<name>[^`]+)`)"},
			{Variable, modifiers + `given\s+` + name + `(?:\[.*\])?(?:\(.*\))?\s*:`},
		}
	case elixir:
		const function = `(?P<name>[\p{Ll}_][\pL\pN_]*[?!]?)`
		return []pattern{
			{Module, `(?P<kind>defmodule|defprotocol|defimpl)\s+(?:(?P<in>\w+)\.)*(?P<name>[A-Z]\w*)`},
			{Function, `def\w*[\s(]+(?P<name>)unquote\b`},
			{Function, `(?P<kind>defp?|defmacrop?|defguardp?|defdelegate|defnp?)[\s(]+` + function},
			{Type, `@(?:typep?|opaque)\s+` + function},
			{Prototype, `@(?:macro)?callback\s+` + function},
		}
	case zig:
		const modifiers = `(?:(?:pub|export|extern(?:\s+"[^"]*")?|inline|noinline|threadlocal)\s+)*`
		return []pattern{
			{Function, modifiers + `fn\s+` + name},
			{Struct, modifiers + `const\s+` + name + `\s*=\s*(?:extern\s+|packed\s+)?(?P<kind>struct|enum|union|opaque|error)\s*[({]`},
			{Constant, `const\s+(?P<name>)\w+\s*=\s*(?:@import\(|std\.[\w.]+;)`},
			{Constant, modifiers + `(?P<kind>const|var)\s+` + name},
			{Function, `(?P<name>)(?:test|comptime)\b`},
		}
	case haskell:
		const (
			value    = `(?:(?P<name>[\p{Ll}_][\pL\pN_']*)|\((?P<name>[^\w\s(),]+)\))`
			typeName = `(?:.*=>\s*)?(?P<name>\p{Lu}[\pL\pN_']*)`
		)
		return []pattern{
			{Function, `(?P<name>)(?:import|instance|deriving|infix[lr]?|foreign|where|(?:type|data)\s+instance)\b`},
			{Module, `module\s+(?:(?P<in>\w+)\.)*(?P<name>\w+)`},
			{Trait, `class\s+` + typeName},
			{Type, `(?:data|newtype|type)\s+(?:family\s+)?(?:\([^=]*=>\s*)?(?P<name>\p{Lu}[\pL\pN_']*)`},
			{Constant, `[=|]\s*(?P<name>\p{Lu}[\pL\pN_']*)`},
			{Variable, `[,{]\s*` + value + `\s*(?:::|∷)`},
			{Function, value + `(?:\s*(?:::|∷|,|$)|\s[^` + "`" + `]*[=|]|\s*=)`},
		}
	case ocaml:
		const value = `(?:(?P<name>[a-z_][\w']*)|\(\s*(?P<name>[^\w\s(),]+)\s*\))`
		return []pattern{
			{Function, `let\s+(?P<name>)(?:open|module|exception)\b`},
			{Module, `module\s+(?:type\s+|rec\s+)?(?P<name>[A-Z][\w']*)`},
			{Type, `(?:type|and)\s+(?:nonrec\s+)?(?:[-+]?'\w+\s+|_\s+|\(\s*[-+]?['_][^)]*\)\s*)` + value},
			{Type, `(?:type\s+(?:nonrec\s+)?|exception\s+)(?P<name>\w[\w']*)`},
			{Class, `class\s+(?:type\s+|virtual\s+)*(?:\[[^]]*\]\s*)?` + value},
			{Function, `(?:let|and|val|external|method!?)(?:\s*\[@[^]]*\])?\s+(?:(?:rec|private|virtual|mutable)\s+)*` + value},
			{Function, `(?P<name>)let\b`},
		}
	case objectiveC: // its C functions and types are found by their braces
		return []pattern{
			{Class, `@(?:interface|implementation)\s+` + name},
			{Interface, `@protocol\s+` + name + `[^;]*$`},
			{Function, `[-+]\s*\((?:[^()]|\([^()]*\))*\)\s*` + name},
			{Enum, `typedef\s+NS_(?:ENUM|OPTIONS|CLOSED_ENUM|ERROR_ENUM)\s*\([^,]*,\s*` + name},
		}
	case rlang:
		const bound = "(?:(?P<name>[\\pL.][\\pL\\pN._]*)|[`\"'](?P<name>[^`\"']+)[`\"'])"
		return []pattern{
			{Function, `(?:[\w.]+\$)?` + bound + `\s*(?:<<?-|=)\s*(?:function|\\)\s*\(`},
			{Class, bound + `\s*(?:<-|=)\s*(?:\w+::)?(?:R6Class|setRefClass|setClass|new_class)\(`},
			{Class, `setClass\(\s*["'](?P<name>[^"']+)`},
			{Function, `set(?:Generic|Method)\(\s*["'](?P<name>[^"']+)`},
			{Variable, bound + `\s*<-`},
		}
	case perl:
		return []pattern{
			{Module, `(?:package|class)\s+(?:(?P<in>\w+)::)*(?P<name>\w+)\s*(?:[;{:]|v?\d|$)`},
			{Function, `(?:my\s+|async\s+)?(?:sub|method)\s+(?:(?P<in>\w+)::)*(?P<name>\w+)`},
			{Constant, `use\s+constant\s+(?P<name>\w+)`},
		}
	case powershell:
		return []pattern{
			{Function, `(?i)(?:function|filter|workflow)\s+(?:(?:global|script|private|local):)?(?P<name>[\pL_][\pL\pN_.-]*)`},
			{Class, `(?i)(?P<kind>class|enum)\s+(?P<name>\w+)\s*(?:[:{]|$)`},
			{Method, `(?i)(?:(?:static|hidden)\s+)*\[[\w.,\[\]]+\]\s*(?P<name>\w+)\s*\(`},
		}
	case protobuf:
		return []pattern{{Struct, `(?P<kind>message|enum|service|rpc)\s+` + name}}
	case terraform:
		const label = `"?(?P<name>[\w-]+)`
		return []pattern{
			{Struct, `(?:resource|data|ephemeral)\s+"?(?P<in>[\w-]+)"?\s+` + label},
			{Module, `(?:module|provider)\s+` + label + `"?\s*\{`},
			{Variable, `(?:variable|output)\s+` + label + `"?\s*\{`},
			{Table, `(?P<name>)locals\s*\{`},
			{Constant, `(?P<name>[\w-]+)\s*=`},
		}
	case graphql:
		return []pattern{
			{Type, `(?:extend\s+)?(?P<kind>type|input|interface|enum|scalar|query|mutation|subscription|fragment)\s+` + name},
			{Type, `(?:extend\s+)?union\s+` + name},
			{Function, `directive\s+@` + name},
			{Variable, name + `\s*[(:]`},
		}
	}
	return nil
}
