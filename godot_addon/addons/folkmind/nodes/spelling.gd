@tool
extends RefCounted
## Finds the name that was probably meant.

const _LETTERS_PER_MISTAKE := 5


## A sentence to add to a warning, or nothing if there are no names.
static func suggest(given: String, names: Array) -> String:
	var nearest := _find_nearest(given, names, 1 << 30)
	return ' The nearest is "%s".' % nearest if nearest else ""


## Returns the name of which [param given] is a misspelling, or nothing.
static func find_meant(given: String, names: Array) -> String:
	var mistakes := floori(float(given.length() + 1) / _LETTERS_PER_MISTAKE)
	# "clue-2" is another id than "clue-1", and no mistake.
	var numbers := _keep_digits(given)
	var alike := names.filter(func(name: String) -> bool: return _keep_digits(name) == numbers)
	return _find_nearest(given, alike, mini(mistakes, 2))


static func _keep_digits(text: String) -> String:
	return "".join(Array(text.split()).filter(func(c: String) -> bool: return c.is_valid_int()))


static func _find_nearest(given: String, names: Array, most_mistakes: int) -> String:
	var nearest := ""
	for name: String in names:
		if absi(name.length() - given.length()) <= most_mistakes:
			var mistakes := _count_mistakes(given.to_lower(), name.to_lower())
			if mistakes <= most_mistakes:
				nearest = name
				most_mistakes = mistakes - 1
	return nearest


## The edit distance, in which two swapped letters are one mistake.
static func _count_mistakes(first: String, second: String) -> int:
	var rows := [range(second.length() + 1)]
	for i in first.length():
		var row := [i + 1]
		for j in second.length():
			var best := mini(mini(row[j], rows[i][j + 1]) + 1, rows[i][j] + int(first[i] != second[j]))
			if i and j and first[i] == second[j - 1] and first[i - 1] == second[j]:
				best = mini(best, rows[i - 1][j - 1] + 1)
			row.append(best)
		rows.append(row)
	return rows[-1][-1]
