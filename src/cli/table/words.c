#include "words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char sums[] = "total|totals|totale|totaal|totalt|sum|summe|summa|suma|somme|gesamt|"
                           "insgesamt|ergebnis|Итог|Итого|Всего|合計|合计";
static const char certain_sums[] =
    "subtotal|sub-total|sub total|grand total|total général|total general|"
    "zwischensumme|gesamtsumme|gesamtergebnis";
static const char axes[] =
    "expiry|expiries|expiration|maturity|maturities|tenor|tenors|term|time|date|dates|day|days|"
    "month|months|year|years|period|horizon|duration|age|strike|strikes|moneyness|delta";

size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] & 0x80)
        length++;
    return length;
}

bool is_listed(const char *list, const char *word, size_t length)
{
    for (size_t size; length && *list; list += size + (list[size] == '|')) {
        size = strcspn(list, "|");
        if (size == length && strncasecmp(list, word, length) == 0)
            return true;
    }
    return false;
}

static bool is_one_of(const char *list, const char *text)
{
    return is_listed(list, text, strlen(text));
}

bool is_placeholder(const char *text)
{
    if (*text == '#')
        return isupper((unsigned char)text[1]) &&
               (strncmp(text, "#N/A", 4) == 0 || strchr("!?", text[strlen(text) - 1]));
    return is_one_of("n/a|na|n.a.|nan|nd|null|none|-|--|.|..|?|tbd", text);
}

bool is_named_tenor(const char *text)
{
    return is_one_of("on|o/n|tn|t/n|sn|s/n|sw|s/w|overnight|spot|cash|today|now", text);
}

bool is_unit(const char *text)
{
    size_t length = strlen(text);
    if (length > 2 && strchr("([", *text) && strchr(")]", text[length - 1]))
        return !isdigit((unsigned char)text[1]);
    return is_one_of("%|% p.a.|in %|pct|percent|bp|bps|years|yrs|months|days|unit|units|$|€|£|¥|"
                     "usd|eur|gbp|jpy|chf",
                     text);
}

bool is_key(const char *text)
{
    size_t length = strlen(text);
    return length > 1 && (strchr(":=", text[length - 1]) || strcasecmp(text, "table #") == 0);
}

bool is_wordy(const char *text)
{
    return *text && text[1] && !strpbrk(text, "0123456789");
}

/* How many words name an axis, up to a unit in brackets; 0 if any other word matters. */
static size_t count_axes(const char *text)
{
    size_t count = 0;
    for (size_t length; *text && !strchr("([", *text); text += length ? length : 1) {
        length = word_length(text);
        if (is_listed(axes, text, length))
            count++;
        else if (length ? !is_listed("to|in|of|option|swap", text, length)
                        : isdigit((unsigned char)*text))
            return 0;
    }
    return count;
}

bool names_both_axes(const char *text)
{
    const char *slash = strchr(text, '/');
    /* Time/years has a unit, and no second axis. */
    return strchr(text, '\\') || is_one_of("t/k|k/t|unnamed: 0", text) ||
           (slash && count_axes(text) > 1 && !is_unit(slash + 1 + strspn(slash + 1, " ")));
}

bool names_axis(const char *text)
{
    return count_axes(text) || is_one_of("t|k", text);
}

bool names_labels(const char *text)
{
    return is_one_of("name|label|row labels|id|rating|grade|ticker|symbol|asset|underlying|issuer|"
                     "currency|ccy|pair|curve|country|sector|scenario|contract|instrument|trade",
                     text);
}

static bool holds_any(const char *list, const char *text)
{
    for (size_t size; *list; list += size + (list[size] == '|')) {
        size = strcspn(list, "|");
        for (const char *at = text; *at; at++)
            if (strncasecmp(at, list, size) == 0)
                return true;
    }
    return false;
}

bool names_dates(const char *heading)
{
    return holds_any("date|day|expir|matur", heading);
}

bool names_times(const char *heading)
{
    return names_axis(heading) || holds_any("tenor|term|expir|matur|period", heading);
}

bool names_amounts(const char *heading)
{
    return holds_any("notional|nominal|principal|amount|quantity|qty|volume|size|position|balance|"
                     "exposure|market cap|marketcap",
                     heading);
}

bool names_deltas(const char *heading)
{
    return holds_any("delta", heading);
}

static const char *last_word(const char *text, size_t length)
{
    while (length && !strchr(" -", text[length - 1]))
        length--;
    return text + length;
}

enum summary summary_named(const char *label)
{
    static const char *const lists[] = {
        [SUMMARY_SUM] = sums,
        [SUMMARY_CERTAIN] = certain_sums,
        [SUMMARY_MEAN] = "average|avg|mean|mittelwert|durchschnitt|moyenne",
        [SUMMARY_LEAST] = "min|minimum|lowest",
        [SUMMARY_MOST] = "max|maximum|highest",
        [SUMMARY_COUNT] = "count",
        [SUMMARY_OTHER] = "median|std|stdev|std dev|standard deviation",
    };
    if (strcmp(label, "All") == 0) /* as pandas writes it; ALL is a ticker and a currency */
        return SUMMARY_SUM;
    size_t length = strlen(label);
    while (length && strchr(": ", label[length - 1]))
        length--;
    for (enum summary summary = SUMMARY_SUM; summary <= SUMMARY_OTHER; summary++)
        if (is_listed(lists[summary], label, length))
            return summary;
    const char *const ends[] = {label, last_word(label, length)};
    if (is_listed("average|avg|mittelwert|durchschnitt", ends[1], word_length(ends[1])))
        return SUMMARY_MEAN;
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        if (is_listed(sums, ends[i], word_length(ends[i])) ||
            is_listed(certain_sums, ends[i], word_length(ends[i])))
            return SUMMARY_PHRASE;
    return NO_SUMMARY;
}

bool may_name_sum(const char *label)
{
    for (; *label; label++) {
        int first = *label | ' ', second = label[1] | ' ';
        if (*label & 0x80 || (first == 'o' && second == 't') ||
            (second == 'm' && (first == 'u' || first == 'o' || first == 'a')))
            return true;
    }
    return false;
}
