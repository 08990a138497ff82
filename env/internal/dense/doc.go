// Package dense writes the dense tensor: rows of 96 values from 0 to 1, one for each pile, for the waste
// and for the stock, and a last, global row. It holds relations and not the cards' identities, so what is
// learned of one suit or pile holds for the others, and two positions can have the same tensor.
//
// It runs at every step, so it works on whole sets of cards, and looks values up in tables. An index
// modulo an array's length, or a shift modulo a word's, changes nothing: it spares a check.
//
// # Words
//
// docs/glossary.md has parent, head, free and blocker. Heads are the demand for parents, and free cards the supply.
//
//	equals    cards with the same children, the card itself among them
//	the run   that at the top of a pile; the other cards are buried
//	playable  can go to a foundation, were it uncovered
//	to come   unseen, in the known stock, or in the waste while a redeal is left
//	at hand   on top of a pile or the waste
//	moving    the waste's top card and each pile's or, where runs move, each run's head
//	wanted    a parent of a run's head, or of the waste's top card, that has no parent on top
//	stranded  a head, not a King, with no parent to come and no free one in another pile
//
// In the waste's and the stock's rows the run is the top card, and every card is a head and free. The stock's
// top is the next card to be drawn; while its order is hidden, its row has only empty, height and is_stock.
//
// A count marked (few) is written n/(n+2), and one marked (many) n/(n+8). Ranks are divided by 13. All else
// is 0 or 1 unless it is said otherwise. The planes stand below in their order.
//
// # A pile's row
//
// It begins with three cards, which are all zeros where there is no such card: "top." is the top card;
// "under." is the card under the run where runs move, and else under the top card; and "head." is the
// run's head, which has only the first 12 of these 32 planes.
//
//	rank, king
//	urgency               2/(d+2), where d cards of its suit must go home before a copy of it can
//	free_parents          its free parents in the tableau (few)
//	parent_on_top         a parent is on top of a pile
//	fills                 a pile is empty and takes it
//	parent_under          a parent is a pile's under card
//	parent_buried         a parent is buried and free
//	parent_to_come        a parent is to come
//	parent_near_in_stock  a parent is among the top four cards of the known stock
//	parent_near_in_waste  or of the waste
//	parent_in_waste       a parent is anywhere in the waste
//	playable, soon        it is playable; the card before it in its suit is
//	follows               the card before it is playable and at hand
//	next_at_hand          the card after it is at hand
//	next_near             that is in a run, is an under card, or is among the top four of the waste or known stock
//	copy_home             a copy of it is home
//	copy_to_come          a copy of it is to come
//	equal_to_come         an equal is to come; 0 for an Ace
//	child_leads_run       a child is a run's head
//	child_is_next_head    a child is a pile's topmost buried head
//	child_on_waste        a child is the waste's top card
//	child_near_in_waste   among its top four
//	child_in_waste        anywhere in it
//	child_near_in_stock   among the top four of the known stock
//	child_to_come         a child is to come
//	last_parent           a child is a head in the tableau or waste, with no parent to come and a free one in just one other pile
//	child_blocks          a child is a head in the tableau and a blocker
//	waiting_children      its children that are heads in the tableau (few)
//	free_equals           its equals that are free in the tableau (few)
//	top_equals            that are on top of a pile (few)
//
// The pile's own planes follow. From blockers on, two copies of a card count as one.
//
//	empty, height       the pile has no card; its cards (many)
//	is_waste, is_stock  which row this is
//	run, breaks         the run's cards but one; the buried heads (few)
//	ordered, rooted     no card is buried; the bottom card is a King
//	blockers            the blockers; run_blockers are those in the run, and king_blockers the Kings (few)
//	run_carries         the run could move to a parent, whole or card by card through the empty piles
//	run_playable        a card of the run under the top is playable
//	near_playable       one of the three topmost buried cards is playable
//	would_block         a moving card fits on the top card, and would be a blocker there
//	scarce_playable     buried cards that are playable, less those with a copy in a run, on the waste's top or to come (few)
//	scarce_soon         the same of those that are one or two cards from it (few)
//	wanted_parents      buried free cards that are wanted (few)
//	movable_heads       buried heads with a parent on top of a pile (few)
//	stranded_heads      stranded heads (few)
//
// # The global row
//
//	in_stock.1 to .13                       a card of that rank is in the stock, seen or not
//	in_waste.*, on_top.*, head.*, free.*    likewise: in the waste; on top of a pile; a head, or free, in the tableau
//	clubs.high, clubs.low, and so on        the ranks that the suit's two foundations have reached
//	home                                    the share of the cards that are home
//	lowest_foundation, highest_foundation   ranks, over the game's suits
//	stock, any_stock, stock_known           the stock's cards, over 104; it has one; its order is known
//	waste, waste_depth                      the waste's cards, over 104; the same (many)
//	can_redeal, redeals                     a redeal is left; how many (few)
//	empty_piles, one_empty, two_empty       the empty piles (few); there is at least one; at least two
//	breaks, ordered_piles, rooted_piles     sums over the piles (many)
//	playable_tops, movable, stranded        distinct playable top cards; moving cards with a parent on top; stranded heads in the tableau (few)
//	draw_playable, draw_child               the share of the distinct unseen cards that are playable; that have a parent on top
//	draw_king, draw_wanted                  that are Kings; that are wanted
package dense
