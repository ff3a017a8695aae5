# Sums a Go coverage profile by package, and fails if the total is under `least` percent.
# A block appears once for each test binary, and counts as covered if any of them ran it.
# Packages that only support tests are left out.
NR > 1 && $1 !~ /test\/[^\/]*$/ {
	statements[$1] = $2
	if ($3 > 0) covered[$1] = 1
}
END {
	for (block in statements) {
		package = block
		sub(/\/[^\/]*$/, "", package)
		total[package] += statements[block]
		all += statements[block]
		if (block in covered) {
			hit[package] += statements[block]
			allHit += statements[block]
		}
	}
	for (package in total) printf "%5.1f%%  %s\n", 100 * hit[package] / total[package], package | "sort -k2"
	close("sort -k2")
	printf "%5.1f%%  of %d statements\n", 100 * allHit / all, all
	exit (100 * allHit < least * all)
}
